from aggregation.models.decisions import Decision
from aggregation.models.fits import Fit, Tracker
from aggregation.models.results import ItemResult, Result, Score, Standing, Start

__all__ = ["Decision", "Fit", "ItemResult", "Result", "Score", "Standing", "Start", "Tracker"]
