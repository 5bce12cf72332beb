"""The bootstrap over items and annotators together."""

from collections.abc import Sequence
from math import isqrt

import numpy as np

from crowdstats.comparisons.ratings import Floats
from crowdstats.comparisons.variance import Source

# Up to this many units, every draw of every resample is made separately.
DIRECT_UNITS = 64
SHARED_BLOCKS = 4096
DRAWS_AT_ONCE = 1 << 17


def bootstrap_errors(sources: Sequence[Source], resamples: int, rng: np.random.Generator) -> Floats:
    """Draws of the difference's error. Each resample redraws the items and the annotators.

    Three annotators cannot show how much annotators differ, so a plain bootstrap is far too sure of itself.
    Each resample therefore also redraws each source's scale, from the chi-squared law of its estimate.
    """
    errors = np.zeros(resamples)
    for source in sources:
        if source.variance > 0 and np.ptp(source.pulls) > 0:
            units = len(source.pulls)
            totals = resampled_totals(_standardised(source.pulls), units, resamples, rng) / np.sqrt(units)
            errors += totals * np.sqrt(
                source.variance * source.freedom / _chi_squared(source, resamples, rng)
            )
    return errors


def _chi_squared(source: Source, count: int, rng: np.random.Generator) -> Floats:
    return np.maximum(rng.chisquare(source.freedom, count), np.finfo(np.float32).tiny)


def resampled_totals(values: Floats, draws: int, resamples: int, rng: np.random.Generator) -> Floats:
    """Totals of `draws` picks with replacement from values with mean 0 and variance 1.

    A total of n picks is a total of √n blocks of √n picks. Resamples share one stock of such blocks, which
    is given its exact mean and variance, so the work grows with √n.
    """
    if draws <= DIRECT_UNITS:
        return _totals(values, draws, resamples, rng)
    size = isqrt(draws)
    blocks = _standardised(_totals(values, size, SHARED_BLOCKS, rng)) * np.sqrt(size)
    return _totals(blocks, draws // size, resamples, rng) + _totals(values, draws % size, resamples, rng)


def _totals(values: Floats, draws: int, count: int, rng: np.random.Generator) -> Floats:
    totals = np.zeros(count)
    step = max(1, DRAWS_AT_ONCE // count)
    for done in range(0, draws, step):
        totals += values.take(rng.integers(len(values), size=(min(step, draws - done), count))).sum(axis=0)
    return totals


def _standardised(values: Floats) -> Floats:
    centred = values - values.mean()
    return np.asarray(centred / centred.std())
