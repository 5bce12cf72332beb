"""The tests behind the checks. A bias is reported when it is both clear and large enough to matter."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from crowdstats.comparisons.ratings import Codes, Floats
from crowdstats.corrections import adjust

# Strict, because every study gets a dozen checks on every question.
LEVEL = 0.005
FEWEST_ANSWERS = 30
FEWEST_OWN_ANSWERS = 15
TINY = 1e-12


@dataclass(frozen=True)
class Estimates:
    """One for each person. Whoever gave too few answers has NaN."""

    size: Floats
    error: Floats
    count: Floats

    def clear(self) -> NDArray[np.bool_]:
        return clearly(2 * stdtr(np.maximum(self.count - 2, 1), -np.abs(self.size) / (self.error + TINY)))

    def overall(self) -> tuple[float, bool] | None:
        """The mean over people, and whether it is clearly not zero; None if nobody has an estimate."""
        known = ~np.isnan(self.size)
        if not known.any():
            return None
        weight = self.count[known] / self.count[known].sum()
        mean = float(weight @ self.size[known])
        # These people's own mean: a diagnostic describes the study at hand, not annotators in general.
        error = float(np.sqrt(weight**2 @ self.error[known] ** 2))
        return mean, differs(mean, error, float(self.count[known].sum() - 2 * known.sum()))


def clearly(p: Floats) -> NDArray[np.bool_]:
    """Holm's correction over the people who were tested."""
    known = ~np.isnan(p)
    clear = np.zeros(len(p), dtype=bool)
    clear[known] = adjust(p[known], "holm") <= LEVEL
    return clear


def differs(size: float, error: float, freedom: float) -> bool:
    return bool(2 * stdtr(max(freedom, 1), -abs(size) / (error + TINY)) <= LEVEL)


def own_means(annotator: Codes, values: Floats, people: int, fewest: int = FEWEST_OWN_ANSWERS) -> Estimates:
    known = ~np.isnan(values)
    annotator, values = annotator[known], values[known]
    count = np.bincount(annotator, minlength=people).astype(np.float64)
    enough = np.where(count >= fewest, count, np.nan)
    mean = np.bincount(annotator, values, people) / enough
    squares = np.bincount(annotator, (values - mean[annotator]) ** 2, people)
    return Estimates(mean, np.sqrt(squares / enough / np.maximum(enough - 1, 1)), count)


def own_slopes(annotator: Codes, x: Floats, y: Floats, people: int) -> Estimates:
    known = ~np.isnan(x + y)
    annotator, x, y = annotator[known], x[known], y[known]
    means = own_means(annotator, x, people)
    x, y = x - means.size[annotator], y - own_means(annotator, y, people).size[annotator]
    xx, xy, yy = (np.bincount(annotator, product, people) for product in (x * x, x * y, y * y))
    xx = np.where(xx > TINY, xx, np.nan)
    unexplained = np.maximum(yy - xy**2 / xx, 0) / np.maximum(means.count - 2, 1)
    return Estimates(xy / xx, np.sqrt(unexplained / xx), means.count)


def clearly_above(item: Codes, values: Floats, limit: float) -> bool:
    """Whether the mean exceeds `limit` by more than the choice of items could explain."""
    totals = np.bincount(item, values - values.mean())[np.bincount(item) > 0]
    excess = float(values.mean() - limit)
    error = float(np.sqrt(totals @ totals)) / len(values)
    return len(totals) > 1 and excess > 0 and differs(excess, error, len(totals) - 1)
