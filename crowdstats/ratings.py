"""Ordinal and numeric ratings, allowing for harsh, lenient and noisy raters.

    rating = the item's score + the rater's bias + noise of the rater's own size

Scores and biases are normal with learned spreads, and each rater's noise is shrunk toward the crowd's.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from crowdstats.arrays import Floats, total
from crowdstats.results import Ratings
from crowdstats.votes import Votes

NOISE_PRIOR = 10.0  # ratings' worth of belief that a rater is as noisy as the crowd
LEAST_VARIANCE = 1e-4


@dataclass(frozen=True, eq=False)
class RatingFit:
    """In standard units: ratings less `centre`, divided by `unit`."""

    centre: float
    unit: float
    standard: Floats  # each rating
    score: Floats
    precision: Floats  # of each score
    bias: Floats
    noise: Floats  # each rater's variance
    weight: Floats  # each rater's say
    converged: bool


def fit_ratings(votes: Votes, trust: Floats | None = None) -> RatingFit:
    """`trust` scales each rater's say, from 0 to 1."""
    assert votes.value is not None
    people, items = len(votes.annotators), len(votes.items)
    trust = np.ones(people) if trust is None else np.maximum(trust, 1e-3)
    centre, unit = float(votes.value.mean()), float(votes.value.std()) or 1.0
    y, n = (votes.value - centre) / unit, votes.per_annotator
    edges = votes.starts.astype(np.int32)
    rated = csr_array((np.ones(len(y)), votes.annotator, edges), shape=(items, people))
    ratings = csr_array((y, votes.annotator, edges), shape=(items, people))
    sums, squares = total(votes.annotator, y, people), total(votes.annotator, y * y, people)
    bias, noise, spread, bias_spread = np.zeros(people), np.full(people, 0.5), 0.5, 0.1
    converged = False
    for _ in range(300):
        weight = trust / noise
        precision = rated @ weight + 1 / spread
        score = (ratings @ weight - rated @ (weight * bias)) / precision
        second = score**2 + 1 / precision
        spread = (second.sum() + 0.5) / (items + 1)
        gaps = sums - rated.T @ score
        bias_precision = n / noise + 1 / bias_spread
        last, bias = bias, gaps / noise / bias_precision
        bias_spread = (trust @ (bias**2 + 1 / bias_precision) + 0.05) / (trust.sum() + 1)
        errors = squares - 2 * (ratings.T @ score) + rated.T @ second
        errors += n * (bias**2 + 1 / bias_precision) - 2 * bias * gaps
        typical = max(trust @ errors / (trust @ n), LEAST_VARIANCE)
        before, noise = noise, (errors + NOISE_PRIOR * typical) / (n + NOISE_PRIOR)
        if converged := np.std(bias - last) + np.sqrt(np.mean((noise - before) ** 2)) < 3e-4:
            break
    return RatingFit(centre, unit, y, score, precision, bias, noise, weight, bool(converged))


def rating_results(votes: Votes, trust: Floats) -> Ratings:
    fit = fit_ratings(votes, trust)
    assert votes.value is not None
    assert votes.known_value is not None
    score, margin = fit.centre + fit.unit * fit.score, 1.96 * fit.unit / np.sqrt(fit.precision)
    bounds = np.clip([score, score - margin, score + margin], votes.value.min(), votes.value.max())
    score, low, high = np.where(np.isnan(votes.known_value), bounds, votes.known_value)
    return Ratings(score, low, high, fit.unit * fit.bias, fit.unit * np.sqrt(fit.noise))
