"""Ordinal and numeric ratings, allowing for harsh, lenient, timid and noisy raters.

    rating = the rater's bias + the rater's gain * the item's score + noise of the rater's own size

Biases are normal around 0 and gains around 1, so a score is what the average rater would give. Their spreads
are learned, and each rater's noise is shrunk toward the crowd's. The fit is variational Bayes.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from crowdstats.arrays import Floats, total
from crowdstats.results import Ratings
from crowdstats.votes import Votes

NOISE_PRIOR = 30.0  # ratings' worth of belief that a rater is as noisy as the crowd
LEAST_VARIANCE = 1e-4
MOST_GAIN_SPREAD = 0.1


@dataclass(frozen=True, eq=False)
class RatingFit:
    """In standard units: ratings less `centre`, divided by `unit`."""

    centre: float
    unit: float
    standard: Floats  # each rating
    evidence: Floats  # for each item, the sum of its ratings' pulls; its score is this over its precision
    precision: Floats  # from its ratings alone
    spread: float  # the variance of scores
    bias: Floats
    gain: Floats
    noise: Floats  # each rater's variance


def fit_ratings(votes: Votes, trust: Floats | None = None) -> RatingFit:
    """`trust` scales each rater's say, from 0 to 1."""
    people, items, values = len(votes.annotators), len(votes.items), votes.magnitudes.values
    trust = np.ones(people) if trust is None else np.maximum(trust, 1e-3) / max(trust.max(), 1e-3)
    n, share = votes.per_annotator, trust * votes.per_annotator / (trust @ votes.per_annotator)
    centre, unit = (
        float(share @ (total(votes.annotator, values, people) / n)),
        float(values.std()) or 1.0,
    )
    y, edges = (values - centre) / unit, votes.starts.astype(np.int32)
    rated = csr_array((np.ones(len(y)), votes.annotator, edges), shape=(items, people))
    ratings = csr_array((y, votes.annotator, edges), shape=(items, people))
    rated_by, ratings_by = rated.T, ratings.T
    sum_y, sum_yy = total(votes.annotator, y, people), total(votes.annotator, y * y, people)
    bias, gain, noise = np.zeros(people), np.ones(people), np.full(people, 0.5)
    spread, bias_spread, gain_spread = 0.5, 0.1, 0.05
    for _ in range(200):
        weight = trust * gain / noise
        evidence, precision = ratings @ weight - rated @ (weight * bias), rated @ (weight * gain)
        variance = 1 / (precision + 1 / spread)
        score = evidence * variance
        sum_s, sum_ss, sum_sy = rated_by @ score, rated_by @ (score**2 + variance), ratings_by @ score
        before = np.concatenate([bias, gain, noise])

        # Each rater's regression on the scores, with normal priors on its intercept and slope.
        a, d = n + noise / bias_spread, sum_ss + noise / gain_spread
        pull, determinant = sum_sy + noise / gain_spread, a * d - sum_s**2
        bias, gain = (d * sum_y - sum_s * pull) / determinant, (a * pull - sum_s * sum_y) / determinant
        errors = (
            sum_yy + n * bias**2 + gain**2 * sum_ss - 2 * (bias * sum_y + gain * sum_sy - bias * gain * sum_s)
        )
        errors += noise * (n * d + sum_ss * a - 2 * sum_s**2) / determinant
        stretch = max(float(share @ gain), 0.5)
        gain = np.maximum(gain / stretch, 0.05)
        spread = max((np.sum(score**2 + variance) * stretch**2 + 0.5) / (items + 1), LEAST_VARIANCE)
        bias_spread = (trust @ (bias**2 + noise * d / determinant) + 0.05) / (trust.sum() + 1)
        gain_spread = (trust @ ((gain - 1) ** 2 + noise * a / determinant) + 0.05) / (trust.sum() + 1)
        gain_spread = min(gain_spread, MOST_GAIN_SPREAD)
        typical = max(float(share @ (errors / n)), LEAST_VARIANCE)
        noise = (np.maximum(errors, 0) + NOISE_PRIOR * typical) / (n + NOISE_PRIOR)
        bias -= share @ bias
        if np.sqrt(np.mean((np.concatenate([bias, gain, noise]) - before) ** 2)) < 5e-4:
            break
    weight = trust * gain / noise
    evidence, precision = ratings @ weight - rated @ (weight * bias), rated @ (weight * gain)
    return RatingFit(centre, unit, y, evidence, precision, float(spread), bias, gain, noise)


def rating_results(votes: Votes, trust: Floats) -> Ratings:
    """Scores are not shrunk toward the mean, so an item that all rate 5 scores about 5."""
    fit = fit_ratings(votes, trust)
    assert votes.value is not None
    assert votes.known_value is not None
    # The slight prior matters only for an item that no trusted rater has seen.
    precision = fit.precision + 0.02
    score, margin = fit.centre + fit.unit * fit.evidence / precision, 1.96 * fit.unit / np.sqrt(precision)
    restore = votes.magnitudes.restore
    bounds = restore(np.array([score, score - margin, score + margin])).clip(
        votes.value.min(), votes.value.max()
    )
    score, low, high = np.where(np.isnan(votes.known_value), bounds, votes.known_value)
    # On a log scale, bias and noise are given as they would show on a typical item.
    typical = restore(np.array(fit.centre))
    bias, noise = (restore(fit.centre + fit.unit * part) - typical for part in (fit.bias, np.sqrt(fit.noise)))
    return Ratings(score, low, high, bias, noise)
