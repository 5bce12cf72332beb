"""Django's SQLite backend, with checkpoints that are safe beside other writers."""
