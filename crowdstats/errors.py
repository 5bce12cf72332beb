class StatsError(ValueError):
    """Input that cannot be analysed. The message is for users: it says what is wrong and what to do."""
