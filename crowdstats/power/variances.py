"""How much ratings vary with the item and the annotator: presets, or estimates from a pilot."""

from dataclasses import astuple, dataclass
from math import sqrt

import numpy as np

from crowdstats.comparisons.ratings import Codes, Floats, Ratings
from crowdstats.power.design import require

SMALLEST_PILOT = 30


@dataclass(frozen=True)
class Variances:
    """Standard deviations on a 0 to 1 scale, with the two systems coded -1 and +1 (Card et al. 2020)."""

    annotator: float  # how lenient a person is
    annotator_slope: float  # how far a person favours one system
    item: float  # how easy an item is
    item_slope: float  # how far an item favours one system
    residual: float

    def __post_init__(self) -> None:
        require(
            all(0 <= deviation <= 1 for deviation in astuple(self)) and self.residual >= 0.001,
            "Standard deviations are shares of the scale's width, from 0 (the residual: 0.001) to 1.",
        )

    @property
    def between_items(self) -> float:
        return self.item**2 + self.item_slope**2

    @property
    def between_people(self) -> float:
        return self.annotator**2 + self.annotator_slope**2

    @property
    def agreement(self) -> float:
        """The correlation between two people's ratings of one output."""
        return self.between_items / (self.between_items + self.between_people + self.residual**2)


PRESETS = {
    "low": Variances(annotator=0.01, annotator_slope=0.04, item=0.01, item_slope=0.13, residual=0.16),
    "high": Variances(annotator=0.01, annotator_slope=0.11, item=0.04, item_slope=0.14, residual=0.26),
}


def estimate_variances(pilot: Ratings, width: float) -> Variances:
    """By moments: how alike two ratings are when they share an item or an annotator, and a system or not.

    Where the pilot cannot tell a slope from an intercept, as with a single system, each gets half.
    """
    require(len(pilot.value) >= SMALLEST_PILOT, f"A pilot needs at least {SMALLEST_PILOT} ratings.")
    require(pilot.annotator is not None, "A pilot needs to say who gave each rating.")
    require(
        float(np.ptp(pilot.value)) > 0, "Every rating in the pilot is the same, so it shows no variation."
    )
    require(
        float(np.ptp(pilot.value)) <= width * (1 + 1e-9),
        f"The pilot's ratings run from {pilot.value.min():g} to {pilot.value.max():g}. Give the whole scale.",
    )
    item, system, annotator = pilot.item, pilot.condition, np.asarray(pilot.annotator)
    means = np.bincount(system, pilot.value) / np.maximum(np.bincount(system), 1)
    residual = (pilot.value - means[system]) / width
    cell = _cross(item, annotator)

    def pairs(unit: Codes) -> Floats:
        """Columns: the total of products and the number of pairs. Rows: same system, different systems."""
        within, anywhere = _products(_cross(unit, system), residual), _products(unit, residual)
        return np.array([within, anywhere - within])

    same_cell, same_item, same_person = pairs(cell), pairs(item), pairs(annotator)
    unrelated = pairs(np.zeros_like(item)) - same_item - same_person + same_cell
    baseline = unrelated[:, 0] / np.maximum(unrelated[:, 1], 1)

    def split(shared: Floats, missing: str) -> tuple[float, float]:
        require(shared[0, 1] > 0, missing)
        same, different = shared[:, 0] / np.maximum(shared[:, 1], 1) - baseline
        same = max(same, 0)
        slope = min(max((same - different) / 2, 0), same) if shared[1, 1] else same / 2
        return same - slope, slope

    by_item = split(same_item - same_cell, "A pilot needs items that more than one person rated.")
    by_person = split(same_person - same_cell, "A pilot needs people who rated more than one item.")
    rest = float(residual @ residual) / len(residual) - baseline[0] - sum(by_item) - sum(by_person)
    return Variances(*(min(1.0, sqrt(variance)) for variance in (*by_person, *by_item, max(rest, 1e-4))))


def _cross(first: Codes, second: Codes) -> Codes:
    return np.unique(first * (int(second.max()) + 1) + second, return_inverse=True)[1]


def _products(unit: Codes, residual: Floats) -> Floats:
    totals, counts = np.bincount(unit, residual), np.bincount(unit).astype(np.float64)
    return np.array([totals @ totals, counts @ counts])
