"""Choices and settings. Nothing here loads NumPy."""

from dataclasses import dataclass
from typing import Literal

from crowdstats.errors import StatsError

Method = Literal["auto", "majority", "dawid-skene", "mace", "hierarchical", "nutmeg"]
Scale = Literal["nominal", "ordinal", "interval"]


@dataclass(frozen=True)
class MaceOptions:
    """Potato's options. The first two are upper limits: a fit stops once more work would change nothing."""

    num_restarts: int = 10
    num_iters: int = 50
    alpha: float = 0.5  # prior count for guessing
    beta: float = 0.5  # prior count for knowing

    def __post_init__(self) -> None:
        if self.num_restarts < 1 or self.num_iters < 1:
            raise StatsError("MACE's num_restarts and num_iters must be at least 1.")
        if not (0 < self.alpha < 1e9 and 0 < self.beta < 1e9):
            raise StatsError(
                "MACE's alpha and beta must be above 0 and below a billion. The usual value is 0.5."
            )
