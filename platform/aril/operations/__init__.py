"""Keeping a site running: its logs, health, metrics and safety. An app, so that its chores are found."""
