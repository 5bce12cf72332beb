"""What the models with a confusion matrix for each annotator share.

Their state is a table of expected counts, indexed by annotator, label given and true class.
"""

from collections.abc import Callable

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
    check_size(votes)
    return _count(votes, lambda span, _: shares(votes.tally(items=span)))


def recount(votes: Votes, log_confusion: Floats, log_prior: Floats) -> Floats:
    """One E step, summed into counts. No table of all the items is kept."""
    table = log_confusion.reshape(-1, len(votes.classes)).astype(votes.dtype, copy=False)
    prior = log_prior.astype(votes.dtype)
    return _count(votes, lambda _, block: softmax(votes.blocks[block][1] @ table + prior))


def posterior(votes: Votes, log_confusion: Floats, log_prior: Floats) -> Floats:
    table = log_confusion.reshape(-1, len(votes.classes)).astype(votes.dtype, copy=False)
    probabilities = np.empty((len(votes.items), len(votes.classes)), votes.dtype)
    for span, given in votes.blocks:
        probabilities[span] = softmax(given @ table + log_prior.astype(votes.dtype))
    return votes.clamp(probabilities)


def unit(votes: Votes) -> Floats:
    return (votes.per_annotator[:, None, None] + 1).astype(votes.dtype)


def _count(votes: Votes, probabilities: Callable[[slice, int], Floats]) -> Floats:
    counts = np.zeros((votes.habits.size, len(votes.classes)), votes.dtype)
    for block, (span, given) in enumerate(votes.blocks):
        counts += given.T @ votes.clamp(probabilities(span, block), span)
    return counts.reshape(*votes.habits.shape, -1)
