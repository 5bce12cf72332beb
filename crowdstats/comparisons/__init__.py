"""Do systems, conditions or annotator groups differ? Tests that treat items and annotators as samples."""

from crowdstats.comparisons.corrections import Correction, adjust
from crowdstats.comparisons.family import compare, compare_together
from crowdstats.comparisons.ratings import AnalysisError, Outcome, Ratings
from crowdstats.comparisons.results import Comparison, Settings

__all__ = [
    "AnalysisError",
    "Comparison",
    "Correction",
    "Outcome",
    "Ratings",
    "Settings",
    "adjust",
    "compare",
    "compare_together",
]
