"""A minority that nobody declared can look like noise. Unlike noise, its members agree with each other."""

import numpy as np
from scipy.special import logsumexp

from crowdstats.arrays import Bools, Floats
from crowdstats.spam.guides import Guide, by_suspects
from crowdstats.spam.likelihoods import likelihoods
from crowdstats.spam.slopes import sample_of
from crowdstats.votes import Votes

LEAST_SIGNAL = 3.0
STRENGTHS = np.array([1, 1.5, 2.25])  # random clickers among the suspects dilute the fitted strength


def camp_likelihoods(votes: Votes, crowd: Guide, suspects: Bools, used: Bools) -> Floats | None:
    """The log likelihood of each suspect's labels if they follow the other suspects, or None if none do."""
    if suspects.sum() < 2:
        return None
    guides, used = [crowd, by_suspects(votes, suspects)], used & suspects[votes.annotator]
    fit = sample_of(votes, guides, used).regress()
    # Each pair of labels is counted from both its ends, which makes the error look smaller than it is.
    if fit.slopes[1] < LEAST_SIGNAL * np.sqrt(2) * fit.errors[1]:
        return None
    slopes = np.tile(np.maximum(fit.slopes, 0), (len(suspects), 1))
    logs = likelihoods(votes, guides, slopes, STRENGTHS, used).with_taste
    return np.where(suspects, logsumexp(logs, axis=1) - np.log(len(STRENGTHS)), -np.inf)
