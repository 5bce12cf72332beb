"""Free numbers made safe for a model with even, normal noise. Points on a short scale need none of this."""

from dataclasses import dataclass

import numpy as np

from crowdstats.arrays import Floats, Ints

WIDE_RANGE = 10  # the top percentile against the median
FENCE = 4  # times the distance from their item's median that 95% of ratings stay within


@dataclass(frozen=True, eq=False)
class Magnitudes:
    values: Floats
    shift: float | None = None  # if set, `values` are logs of the ratings plus this
    strays: int = 0

    def restore(self, values: Floats) -> Floats:
        return values if self.shift is None else np.exp(np.minimum(values, 80)) - self.shift

    def notes(self) -> list[str]:
        notes = []
        if self.shift is not None:
            notes.append("The numbers span orders of magnitude, so scores are averaged on a log scale.")
        if self.strays:
            notes.append(f"Numbers far from the others on their item, whose pull is capped: {self.strays:,}.")
        return notes


def tame(values: Floats, item: Ints) -> Magnitudes:
    """Take logs of amounts that span orders of magnitude, and pull in slips such as 5000 for 50."""
    shift, positive = None, values[values > 0]
    amounts = values.min() >= 0 and len(positive)
    if amounts and np.quantile(positive, 0.99, method="lower") > WIDE_RANGE * np.median(positive):
        shift = 0.0 if values.min() > 0 else float(positive.min())
        values = np.log(values + shift)
    n = np.bincount(item)
    ranked, starts = values[np.lexsort((values, item))], np.cumsum(n) - n
    middle = ((ranked[starts + (n - 1) // 2] + ranked[starts + n // 2]) / 2)[item]
    checked = (n > 2)[item]
    if not checked.any():
        return Magnitudes(values, shift)
    # Where nearly all agree exactly, the spread between items sets the fence.
    spread = np.subtract(*np.quantile(middle, [0.75, 0.25])) / FENCE
    usual = max(np.quantile(np.abs(values - middle)[checked], 0.95, method="lower"), spread)
    reach = np.where(checked & (usual > 0), FENCE * usual, np.inf)
    capped = np.clip(values, middle - reach, middle + reach)
    return Magnitudes(capped, shift, int(np.sum(capped != values)))
