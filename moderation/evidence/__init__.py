"""Gathering evidence after a fit. These modules load NumPy, so only the worker imports them."""
