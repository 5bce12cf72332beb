"""What the models with a confusion matrix for each annotator share.

Their state is a table of expected counts, indexed by annotator, label given and true class.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from crowdstats.arrays import Floats, shares, softmax
from crowdstats.errors import StatsError
from crowdstats.votes import Votes

MOST_ENTRIES = 40_000_000


def fits_in_memory(votes: Votes) -> bool:
    return votes.habits.size * len(votes.classes) <= MOST_ENTRIES


def check_size(votes: Votes) -> None:
    if not fits_in_memory(votes):
        raise StatsError(
            f"{len(votes.annotators):,} annotators and {len(votes.classes):,} classes are too many for "
            "this model. Use the method auto or mace, without groups."
        )


def counts_from_votes(votes: Votes) -> Floats:
    """The counts if each item's class followed its vote shares."""
    check_size(votes)
    counts = np.zeros((votes.habits.size, len(votes.classes)), votes.dtype)
    for span, given in votes.blocks:
        counts += given.T @ votes.clamp(shares(votes.tally(items=span)), span)
    return counts.reshape(*votes.habits.shape, -1)


def recount(votes: Votes, confusion: Floats, prior: Floats) -> Floats:
    """One E step, summed into counts. No table of all the items is kept.

    The last axis of `confusion` and `prior` runs over the classes, once for each level of difficulty.
    """
    counts = np.zeros((votes.habits.size, len(prior)), votes.dtype)
    for _, given, states in _expect(votes, confusion, prior):
        counts += given.T @ states
    return counts.reshape(confusion.shape)


def posterior(votes: Votes, confusion: Floats, prior: Floats) -> Floats:
    probabilities = np.empty((len(votes.items), len(votes.classes)), votes.dtype)
    for span, _, states in _expect(votes, confusion, prior):
        probabilities[span] = sum(np.hsplit(states, len(prior) // len(votes.classes)))
    return votes.clamp(probabilities)


def by_class(counts: Floats) -> Floats:
    """Totals over the labels given, shaped to divide `counts`."""
    totals: Floats = np.ones((1, counts.shape[1]), counts.dtype) @ counts
    return totals


def unit(votes: Votes) -> Floats:
    return (votes.per_annotator[:, None, None] + 1).astype(votes.dtype)


def _expect(votes: Votes, confusion: Floats, prior: Floats) -> Iterator[tuple[slice, Any, Floats]]:
    table = np.log(confusion, dtype=votes.dtype).reshape(-1, len(prior))
    state_class = np.arange(len(prior)) % len(votes.classes)
    for span, given in votes.blocks:
        logs = given @ table
        logs += np.log(prior, dtype=votes.dtype)
        fixed = np.flatnonzero(votes.known[span] >= 0)
        logs[fixed] = np.where(votes.known[span][fixed, None] == state_class, logs[fixed], -np.inf)
        yield span, given, softmax(logs)
