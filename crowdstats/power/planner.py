"""Given two of the effect, the items and the power, find the third."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from crowdstats.comparisons.family import MOST_COMPARISONS
from crowdstats.power.design import MOST_ANNOTATORS, MOST_ITEMS, Design, Forecast, require
from crowdstats.power.simulated import CrowdDesign

FEWEST_ITEMS = 5
CURVE_POINTS = 24


@dataclass(frozen=True)
class Target:
    power: float = 0.8
    alpha: float = 0.05
    comparisons: int = 1

    def __post_init__(self) -> None:
        require(0.1 <= self.power <= 0.999, "The power must lie between 0.1 and 0.999, such as 0.8.")
        require(
            0.0001 <= self.alpha <= 0.5,
            "The significance level must lie between 0.0001 and 0.5, such as 0.05.",
        )
        require(1 <= self.comparisons <= MOST_COMPARISONS, f"Plan for 1 to {MOST_COMPARISONS} comparisons.")

    @property
    def level(self) -> float:
        """What every correction asks of a p-value when only that one difference is real."""
        return self.alpha / self.comparisons


@dataclass(frozen=True)
class Plan:
    """`items` or `effect` is None when no value reaches the target. `forecast` is then the best case."""

    items: int | None
    effect: float | None
    forecast: Forecast
    steady_items: int | None = None  # from here on, no larger study falls back below the target
    annotators_needed: int | None = None  # where it is people that are lacking


def plan(design: Design, target: Target, *, effect: float | None = None, items: int | None = None) -> Plan:
    if items is not None:
        require(1 <= items <= MOST_ITEMS, f"Plan for 1 to {MOST_ITEMS:,} items.")
    if effect is not None:
        require(
            0 < effect <= design.largest_effect + 1e-12, "That difference is not possible in this design."
        )
    if effect is not None and items is not None:
        return Plan(items, effect, design.forecast(effect, items, target.level))
    if effect is not None:
        return _items_needed(design, target, effect)
    require(items is not None, "Give the smallest difference that matters, the number of items, or both.")
    return _smallest_effect(design, target, items or 1)


def power_curve(design: Design, target: Target, effect: float, up_to: int) -> list[tuple[int, float]]:
    # Denser at the start, where the curve bends.
    items = np.unique((np.linspace(0, 1, CURVE_POINTS) ** 1.5 * up_to).clip(2, MOST_ITEMS).astype(np.intp))
    return list(zip(items.tolist(), design.powers(effect, items, target.level).tolist(), strict=True))


def _first(enough: Callable[[int], bool], low: int, high: int) -> int:
    """The least number from `low` to `high` that is enough, given that `high` is."""
    top = low
    while top < high and not enough(top):
        low, top = top + 1, min(4 * top, high)
    return low + bisect_left(range(low, top), True, key=enough)


def _items_needed(design: Design, target: Target, effect: float) -> Plan:
    def reaches(candidate: Design, items: int) -> bool:
        return candidate.forecast(effect, items, target.level).power >= target.power

    if not reaches(design, MOST_ITEMS):
        people = None
        if isinstance(design, CrowdDesign) and reaches(design.with_annotators(MOST_ANNOTATORS), MOST_ITEMS):
            fewest = design.crowd.annotators
            people = _first(
                lambda count: reaches(design.with_annotators(count), MOST_ITEMS), fewest, MOST_ANNOTATORS
            )
        return Plan(None, effect, design.forecast(effect, MOST_ITEMS, target.level), annotators_needed=people)
    items = steady = _first(lambda count: reaches(design, count), FEWEST_ITEMS, MOST_ITEMS)
    if ripple := design.ripple(items):
        nearby = np.arange(max(FEWEST_ITEMS, items - ripple), items + ripple + 1)
        enough = design.powers(effect, nearby, target.level) >= target.power
        items, steady = int(nearby[enough][0]), int(nearby[~enough].max(initial=nearby[0] - 1)) + 1
    return Plan(items, effect, design.forecast(effect, items, target.level), steady_items=steady)


def _smallest_effect(design: Design, target: Target, items: int) -> Plan:
    low, high = design.largest_effect * 1e-6, design.largest_effect
    best = design.forecast(high, items, target.level)
    if best.power < target.power:
        return Plan(items, None, best)
    for _ in range(18):
        middle = (low * high) ** 0.5
        if design.forecast(middle, items, target.level).power >= target.power:
            high = middle
        else:
            low = middle
    return Plan(items, high, design.forecast(high, items, target.level))
