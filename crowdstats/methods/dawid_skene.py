"""Dawid and Skene (1979): a confusion matrix for each annotator, by EM."""

import numpy as np

from crowdstats.arrays import Floats
from crowdstats.methods import confusion
from crowdstats.methods.em import Fit, solve
from crowdstats.votes import Votes
from crowdstats.warm import Memory

# Fractions of a label added to each entry, and further to the diagonal, so no one label can rule a class out.
SMOOTHING, DIAGONAL = 0.1, 0.4


def fit_dawid_skene(votes: Votes, memory: Memory | None = None) -> Fit:
    memory = memory or Memory(votes)

    def parameters(counts: Floats) -> tuple[Floats, Floats]:
        smoothed = counts + SMOOTHING + DIAGONAL * np.eye(len(votes.classes), dtype=counts.dtype)
        return smoothed / confusion.by_class(smoothed), counts.sum(axis=(0, 1)) + SMOOTHING

    def step(counts: Floats) -> Floats:
        return confusion.recount(votes, *parameters(counts))

    start = memory.personal("dawid-skene", confusion.counts_from_votes(votes))
    solution = solve(step, start, confusion.unit(votes), tolerance=3e-3)
    memory.states["dawid-skene"] = solution.counts
    return Fit(confusion.posterior(votes, *parameters(solution.counts)), solution.converged)
