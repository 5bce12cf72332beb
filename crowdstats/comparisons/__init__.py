"""Do systems, conditions or annotator groups differ? Tests that treat items and annotators as samples."""

from crowdstats.comparisons.family import compare, compare_together
from crowdstats.comparisons.ratings import Outcome, Ratings
from crowdstats.comparisons.results import Comparison, Settings
from crowdstats.corrections import Correction, adjust

__all__ = [
    "Comparison",
    "Correction",
    "Outcome",
    "Ratings",
    "Settings",
    "adjust",
    "compare",
    "compare_together",
]
