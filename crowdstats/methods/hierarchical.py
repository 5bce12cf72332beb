"""A hierarchical Bayesian model (after Paun et al. 2018): confusion matrices drawn from one learned prior.

Row k of every annotator's matrix is Dirichlet around the crowd's row k. Someone with few labels is thus taken
to be typical, and someone with many is taken as they are.
"""

import numpy as np

from crowdstats.arrays import Floats
from crowdstats.methods import confusion
from crowdstats.methods.em import Fit, solve
from crowdstats.votes import Votes
from crowdstats.warm import Memory

STRENGTH = 6.0


def fit_hierarchical(votes: Votes, memory: Memory | None = None) -> Fit:
    memory = memory or Memory(votes)

    def logs(counts: Floats) -> tuple[Floats, Floats]:
        crowd = counts.sum(axis=0) + 1 + np.eye(len(votes.classes))
        smoothed = counts + STRENGTH * crowd / crowd.sum(axis=0)
        return np.log(smoothed / np.einsum("jyk->jk", smoothed)[:, None]), np.log(crowd.sum(axis=0))

    start = memory.personal("hierarchical", confusion.counts_from_votes(votes))
    solution = solve(
        lambda n: confusion.recount(votes, *logs(n)), start, confusion.unit(votes), tolerance=1e-3
    )
    memory.states["hierarchical"] = solution.counts
    return Fit(confusion.posterior(votes, *logs(solution.counts)), solution.converged)
