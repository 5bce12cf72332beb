"""When an item has enough labels."""

import numpy as np

from crowdstats.arrays import Bools, Floats, Ints

# About how far one more label moves the log odds of an item that is still in doubt.
STEP = 0.93


def is_settled(probabilities: Floats, labels_left: Ints, caution: float = 1.0) -> Bools:
    """Whether each item's leading class is too far ahead for the labels left to be likely to overturn it.

    Further labels move the log odds like a random walk, whose reach grows with the root of their number.
    """
    if probabilities.shape[1] < 2:
        return np.ones(len(probabilities), bool)
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
    reach = caution * STEP * np.sqrt(np.maximum(labels_left, 0))
    return np.asarray(first * np.exp(-reach) >= second)
