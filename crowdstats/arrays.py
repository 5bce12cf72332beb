"""Array types, and the few operations that every model shares."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

BLOCK = 1 << 18  # numbers in one working array: small enough to stay in the cache


def spans(length: int, width: int, block: int = BLOCK) -> Iterator[slice]:
    """Slices of rows, so that work on a wide table needs little memory."""
    step = max(1, block // max(width, 1))
    return (slice(start, min(start + step, length)) for start in range(0, length, step))


def total(index: Ints, weights: NDArray[Any] | None, size: int) -> Floats:
    return np.bincount(index, weights, size).astype(float, copy=False)


def row_sums(table: Floats) -> Floats:
    # A product with ones is several times faster than sum() over a short last axis.
    sums: Floats = table @ np.ones((table.shape[-1], 1), table.dtype)
    return sums


def row_peaks(table: Floats) -> Floats:
    if table.shape[-1] > 16:
        peaks: Floats = np.max(table, axis=-1, keepdims=True)
        return peaks
    peaks = table[..., :1].copy()
    for column in range(1, table.shape[-1]):
        np.maximum(peaks, table[..., column : column + 1], out=peaks)
    return peaks


def shares(table: Floats) -> Floats:
    return table / row_sums(table)


def softmax(logs: Floats) -> Floats:
    """Turn rows of log weights into probabilities, in place."""
    logs -= row_peaks(logs)
    np.exp(logs, out=logs)
    logs /= row_sums(logs)
    return logs


def entropy(probabilities: Floats) -> Floats:
    """From 0 (certain) to 1 (every class equally likely), whatever the number of classes."""
    rows, classes = probabilities.shape
    nats = np.zeros(rows)
    for span in spans(rows, classes):
        block = probabilities[span]
        nats[span] -= row_sums(block * np.log(np.maximum(block, 1e-30)))[:, 0]
    scaled: Floats = np.clip(nats / np.log(max(classes, 2)), 0, 1)
    return scaled


def renumber(keys: NDArray[Any]) -> tuple[NDArray[Any], Ints, Ints]:
    """The distinct keys, each key's place among them, and their counts. Small integers need no sort."""
    if keys.dtype.kind == "i" and len(keys) and keys.min() >= 0 and keys.max() < 2 * len(keys):
        counts = np.bincount(keys)
        used = np.flatnonzero(counts)
        return used, keys if len(used) == len(counts) else (np.cumsum(counts > 0) - 1)[keys], counts[used]
    return np.unique(keys, return_inverse=True, return_counts=True)


def runs(sorted_keys: Ints) -> Ints:
    """Where each run of equal keys begins."""
    return np.flatnonzero(np.concatenate([[True], sorted_keys[1:] != sorted_keys[:-1]]))
