"""Running a fit. These modules load NumPy and SciPy, so only jobs import them."""
