"""Sums of squares within sets of labels: the stuff of agreement, and of differences between groups."""

import numpy as np

from crowdstats.arrays import Floats, Ints, renumber, total


def sums_of_squares(unit: Ints, units: int, answers: Floats | Ints, *, nominal: bool) -> Floats:
    """The scatter of each unit's answers around their mean. A nominal answer counts as a one-hot row."""
    n = np.maximum(np.bincount(unit, minlength=units), 1)
    if nominal:
        classes = int(answers.max(initial=0)) + 1
        keys = unit.astype(np.int64) * classes + answers.astype(np.int64, copy=False)
        choices, votes = np.unique(keys, return_counts=True)
        squares: Floats = total(choices // classes, votes * (n[choices // classes] - votes), units) / n
        return squares
    return total(unit, (answers - (total(unit, answers, units) / n)[unit]) ** 2, units)


def mean_square(unit: Ints, answers: Floats | Ints, *, nominal: bool) -> float | None:
    """The pooled variance within units, or None if no unit has two answers."""
    names, unit, _ = renumber(unit)
    freedom = len(unit) - len(names)
    return (
        float(sums_of_squares(unit, len(names), answers, nominal=nominal).sum()) / freedom
        if freedom
        else None
    )
