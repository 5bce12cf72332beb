"""Dawid and Skene (1979): a confusion matrix for each annotator, by maximum likelihood."""

import numpy as np

from crowdstats.arrays import Floats
from crowdstats.methods import confusion
from crowdstats.methods.em import Fit, solve
from crowdstats.votes import Votes
from crowdstats.warm import Memory

FLOOR = 0.1  # so that no single label can rule a class out


def fit_dawid_skene(votes: Votes, memory: Memory | None = None) -> Fit:
    memory = memory or Memory(votes)

    def logs(counts: Floats) -> tuple[Floats, Floats]:
        smoothed = counts + FLOOR
        by_class = np.einsum("jyk->jk", smoothed)
        return np.log(smoothed / by_class[:, None]), np.log(by_class.sum(axis=0))

    start = memory.personal("dawid-skene", confusion.counts_from_votes(votes))
    solution = solve(
        lambda n: confusion.recount(votes, *logs(n)), start, confusion.unit(votes), tolerance=1e-3
    )
    memory.states["dawid-skene"] = solution.counts
    return Fit(confusion.posterior(votes, *logs(solution.counts)), solution.converged)
