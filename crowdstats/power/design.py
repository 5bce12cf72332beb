"""What the planner needs to know about a kind of study."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from crowdstats.comparisons.ratings import Codes, Floats, Ratings
from crowdstats.errors import StatsError

MOST_ITEMS = 10_000_000
MOST_ANNOTATORS = 100_000
MOST_OVERLAP = 1000


def require(holds: bool, message: str) -> None:
    if not holds:
        raise StatsError(message)


@dataclass(frozen=True)
class Forecast:
    power: float  # the chance of a significant result with the right sign
    wrong_sign: float  # the share of significant results that point the wrong way
    exaggeration: float | None  # a significant estimate's mean size over the true one; None if there is none

    @classmethod
    def of(cls, right: float, wrong: float, size: float, effect: float) -> "Forecast":
        """`size` is the mean of the estimate's size times whether it was significant."""
        significant = right + wrong
        if significant < 1e-12:
            return cls(0.0, 0.0, None)
        return cls(min(float(right), 1.0), float(wrong / significant), float(size / significant / effect))


@dataclass(frozen=True)
class Crowd:
    annotators: int
    overlap: int  # annotators for each item

    def __post_init__(self) -> None:
        require(2 <= self.annotators <= MOST_ANNOTATORS, f"Plan for 2 to {MOST_ANNOTATORS:,} annotators.")
        require(1 <= self.overlap <= MOST_OVERLAP, f"The overlap must be from 1 to {MOST_OVERLAP:,}.")
        require(
            self.overlap <= self.annotators,
            f"An overlap of {self.overlap} needs at least {self.overlap} annotators, not {self.annotators}.",
        )

    def deal(self, items: int, rng: np.random.Generator) -> tuple[Codes, Codes]:
        """Each label's item and annotator, with equal workloads and colleagues who keep changing."""
        rounds = -(-items // self.annotators)
        seats = rng.permuted(np.tile(np.arange(self.annotators), (rounds, 1)), axis=1)
        item = np.repeat(np.arange(items), self.overlap)
        # A round has as many items as people. In a last, shorter one, they sit further apart.
        stride = np.where(item < items - items % self.annotators, 1, self.overlap)
        seat = (item * stride + np.tile(np.arange(self.overlap), items)) % self.annotators
        return item, seats[item // self.annotators, seat]


class Design(ABC):
    """A kind of study. `effect` is always the positive distance from no difference."""

    @property
    @abstractmethod
    def largest_effect(self) -> float: ...

    @abstractmethod
    def forecast(self, effect: float, items: int, alpha: float) -> Forecast: ...

    @abstractmethod
    def simulate(self, effect: float, items: int, rng: np.random.Generator) -> Ratings:
        """The data of one such study, in which the first condition is ahead by `effect`."""

    def powers(self, effect: float, items: Codes, alpha: float) -> Floats:
        return np.array([self.forecast(effect, int(count), alpha).power for count in items])

    def ripple(self, items: int) -> int:
        """Over how many further items the power of a discrete test can fall back."""
        return 0
