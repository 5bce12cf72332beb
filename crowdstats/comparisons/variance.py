"""How much of a difference's uncertainty comes from the items drawn, and how much from the annotators.

Ratings that share an item or an annotator are not independent. The variance is the two-way clustered one:
what the scarcer of the two kinds of unit contributes, by the jackknife, plus what sharing a unit of the
other kind adds. The two stay apart because each is known only as well as its number of units allows.
"""

from dataclasses import dataclass

import numpy as np

from crowdstats.comparisons.contrast import Contrast, sums
from crowdstats.comparisons.ratings import Codes, Floats

SIGNS = np.array([1.0, -1.0])


@dataclass(frozen=True)
class Source:
    pulls: Floats  # how far each unit moves the difference
    variance: float
    freedom: float  # degrees of freedom of `variance`


class Units:
    """Items, annotators or their pairings, with each one's pull on the two means and its share of them."""

    def __init__(self, contrast: Contrast, unit: Codes) -> None:
        self.pull = sums(unit, contrast.side, contrast.weight * contrast.residual)
        self.share = sums(unit, contrast.side, contrast.weight)
        self.products = self.pull.T @ self.pull
        self.overlap = self.share.T @ self.share

    def jackknife(self) -> Source:
        count = np.count_nonzero(self.share, axis=0)
        moves = self.pull / (1 - self.share) * np.sqrt((count - 1) / count)
        pulls = moves @ SIGNS
        if self.overlap[0, 1] > 0:
            freedom = _freedom(self.share.mean(axis=1))
        else:
            # Separate units on each side: Welch's rule, but never more than equal variances would give.
            each = np.array([_freedom(share) for share in self.share.T])
            spreads = (np.diag(self.overlap), (moves**2).sum(axis=0))
            freedom = min(float(welch_freedom(spread, each)) for spread in spreads if spread.any())
        return Source(pulls, float(pulls @ pulls), freedom)


def welch_freedom(variances: Floats, freedoms: Floats) -> Floats:
    shares = variances / variances.sum(axis=-1, keepdims=True)
    return np.asarray(1 / (shares**2 / freedoms).sum(axis=-1))


def _freedom(share: Floats) -> float:
    """The jackknife's degrees of freedom (Satterthwaite): n - 1, or fewer if some units dominate."""
    odds = share / (1 - share)
    squares = (odds**2).sum()
    return max(1.0, float(odds.sum() ** 2 / (squares + squares**2 - (odds**4).sum())))


def divide_variance(scarce: Floats, plentiful: Floats, added: Floats) -> tuple[Floats, Floats]:
    """The two variances to use, given each kind of unit's own and what the plentiful kind adds.

    `added` is negative when pairing cancels noise that the scarce units' variance includes.
    """
    return np.maximum(scarce + np.minimum(added, 0), np.minimum(scarce, plentiful)), np.maximum(added, 0)


def sources(contrast: Contrast, *, across_annotators: bool) -> list[Source]:
    items = Units(contrast, contrast.item)
    if not across_annotators or contrast.annotator is None:
        return [items.jackknife()]
    annotators = Units(contrast, contrast.annotator)
    pairing = np.unique(contrast.item * len(annotators.pull) + contrast.annotator, return_inverse=True)[1]
    cells = Units(contrast, pairing)
    kinds = [(units, units.jackknife()) for units in (annotators, items)]
    (few, scarce), (many, plentiful) = sorted(kinds, key=lambda kind: kind[1].freedom)

    # Residuals are taken around estimated means, which shrinks their products by the units' overlap.
    further = many.overlap - cells.overlap
    kept = np.maximum(1 - few.overlap - further, (1 - few.overlap) / 4)
    covariance = (many.products - cells.products + further * few.products / (1 - few.overlap)) / kept
    first, second = divide_variance(
        np.array(scarce.variance), np.array(plentiful.variance), SIGNS @ covariance @ SIGNS
    )
    return [
        Source(scarce.pulls, float(first), scarce.freedom),
        Source(plentiful.pulls, float(second), plentiful.freedom),
    ]
