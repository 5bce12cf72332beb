"""Models that turn votes into a probability for each item and class. Arrays in, a frozen fit out."""
