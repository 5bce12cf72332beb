"""Statistics for crowd labels, on NumPy and SciPy. Start with `aggregate`.

Names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from crowdstats.errors import StatsError
from crowdstats.options import MaceOptions, Method, Scale

if TYPE_CHECKING:
    from crowdstats.agreement import Agreement, Coefficient, cohen_kappa, fleiss_kappa, krippendorff_alpha
    from crowdstats.api import aggregate
    from crowdstats.choices import Scores, best_worst, bradley_terry, rank_scores
    from crowdstats.columns import Coded
    from crowdstats.encoding import to_votes
    from crowdstats.groups.findings import rank_attributes
    from crowdstats.results import Result
    from crowdstats.warm import WarmStart

_HOMES = {
    "Scores": "choices",
    "best_worst": "choices",
    "bradley_terry": "choices",
    "rank_scores": "choices",
    "Agreement": "agreement",
    "Coded": "columns",
    "Coefficient": "agreement",
    "Result": "results",
    "WarmStart": "warm",
    "aggregate": "api",
    "cohen_kappa": "agreement",
    "fleiss_kappa": "agreement",
    "krippendorff_alpha": "agreement",
    "rank_attributes": "groups.findings",
    "to_votes": "encoding",
}

__all__ = [
    "Agreement",
    "Coded",
    "Coefficient",
    "MaceOptions",
    "Method",
    "Result",
    "Scale",
    "Scores",
    "StatsError",
    "WarmStart",
    "aggregate",
    "best_worst",
    "bradley_terry",
    "cohen_kappa",
    "fleiss_kappa",
    "krippendorff_alpha",
    "rank_attributes",
    "rank_scores",
    "to_votes",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'crowdstats' has no attribute {name!r}")
        return getattr(import_module(f"crowdstats.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
