"""From a table of probabilities to each item's label."""

import numpy as np

from crowdstats.arrays import Floats, Ints, entropy, row_peaks, row_sums, spans
from crowdstats.results import Items
from crowdstats.votes import Votes

TIE = 1e-7


def likeliest(votes: Votes, probabilities: Floats) -> Ints:
    """Each row's likeliest class. A tie goes to the class that is commoner overall."""
    codes = np.empty(len(probabilities), np.int32)
    for span in spans(*probabilities.shape):
        codes[span] = (probabilities[span] + TIE * votes.base_rates).argmax(axis=1)
    return codes


def item_results(votes: Votes, probabilities: Floats, numbers: Floats | None = None) -> Items:
    """`numbers` take the place of the classes as labels."""
    codes = likeliest(votes, probabilities)
    tied = np.empty(len(codes), bool)
    for span in spans(*probabilities.shape):
        block = probabilities[span]
        tied[span] = row_sums((block >= row_peaks(block) - TIE).astype(float))[:, 0] > 1
    labels = (
        map(votes.classes.__getitem__, codes.tolist())
        if numbers is None
        else [float(f"{n:.8g}") for n in numbers.tolist()]
    )
    confidence = probabilities[np.arange(len(codes)), codes].astype(float)
    return Items(
        votes.items, tuple(labels), probabilities, confidence, entropy(probabilities), tied, votes.per_item
    )
