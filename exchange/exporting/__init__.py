"""A project's data as tables. Each is read a batch at a time, so memory does not grow with the project."""
