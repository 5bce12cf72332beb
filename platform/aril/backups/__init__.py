"""A whole site in one zip file, in a form that either database can read."""
