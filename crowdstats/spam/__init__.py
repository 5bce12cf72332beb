"""Evidence that someone is not reading the items, kept apart from how often they agree with others."""
