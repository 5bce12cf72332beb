"""Labels in from files, and results out to files."""
