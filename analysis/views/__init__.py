"""The pages. They import the statistics on first use, so that a web process starts without NumPy."""
