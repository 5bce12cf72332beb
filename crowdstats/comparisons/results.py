"""What a comparison is asked, and what it answers."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from crowdstats.comparisons.ratings import Outcome
from crowdstats.corrections import CORRECTION_NAMES, Correction
from crowdstats.errors import StatsError

RESAMPLES = range(200, 200_001)


@dataclass(frozen=True)
class Settings:
    correction: Correction = "bh"
    alpha: float = 0.05
    paired: bool | None = None  # None decides from the data
    baseline: str | None = None  # compare every condition with this one, instead of all pairs
    fixed_annotators: bool = False  # conclude about these annotators only, not about people like them
    resamples: int = 10_000
    seed: int = 0

    def __post_init__(self) -> None:
        if self.correction not in CORRECTION_NAMES:
            raise StatsError(f"The correction must be one of: {', '.join(CORRECTION_NAMES)}.")
        if not 0.0001 <= self.alpha <= 0.5:
            raise StatsError("The significance level must lie between 0.0001 and 0.5, such as 0.05.")
        if self.resamples not in RESAMPLES:
            raise StatsError(f"Ask for {RESAMPLES[0]} to {RESAMPLES[-1]:,} resamples.")
        if self.seed < 0:
            raise StatsError("The seed must be zero or more.")


@dataclass(frozen=True)
class Comparison:
    """`a` minus `b`. With too little data for a test, `p` is 1 and the interval is None."""

    a: str
    b: str
    difference: float
    low: float | None
    high: float | None
    p: float
    p_adjusted: float
    significant: bool
    standardised: float | None  # the difference in standard deviations of single ratings
    detectable: float | None  # the true difference that these data had an 80% chance to detect
    mean_a: float
    mean_b: float
    question: str
    outcome: Outcome
    paired: bool
    items: int
    annotators: int
    fewest_annotators: int  # on one side
    ratings: int
    alpha: float
    p_permutation: float | None
    p_bootstrap: float | None
    notes: tuple[str, ...]
    sentence: str

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"notes": list(self.notes)}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls(**stored | dict[str, Any](notes=tuple(stored["notes"])))
