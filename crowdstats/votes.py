"""Labels as arrays of codes, in one canonical order, so that no result depends on the order of rows."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from crowdstats.arrays import BLOCK, Floats, Ints, spans, total
from crowdstats.magnitudes import Magnitudes, tame
from crowdstats.options import Scale

_LARGE_TABLE = 4_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Votes:
    """Label `r` is `classes[label[r]]`, by `annotators[annotator[r]]` on `items[item[r]]`.

    Labels are sorted by item and then annotator. Every item and annotator has at least one.
    """

    items: tuple[Any, ...]
    annotators: tuple[Any, ...]
    classes: tuple[Any, ...]
    item: Ints
    annotator: Ints
    label: Ints
    known: Ints  # each item's class, or -1
    scale: Scale = "nominal"
    value: Floats | None = None  # each label as a number, unless the scale is nominal
    known_value: Floats | None = None  # likewise each item's known label, or NaN
    binned: bool = False  # the classes are ranges of numbers
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.label)

    @property
    def dtype(self) -> type[np.floating[Any]]:
        """Single precision once a table of items by classes would take much memory."""
        return np.float32 if len(self.items) * len(self.classes) > _LARGE_TABLE else np.float64

    @cached_property
    def per_item(self) -> Ints:
        return np.bincount(self.item)

    @cached_property
    def per_annotator(self) -> Ints:
        return np.bincount(self.annotator)

    @cached_property
    def starts(self) -> Ints:
        """The labels of item `i` are those from `starts[i]` to `starts[i + 1]`."""
        return np.concatenate([[0], np.cumsum(self.per_item)])

    @cached_property
    def cell(self) -> Ints:
        """Each label's position in a flattened table of annotators by classes."""
        return self.annotator * np.int32(len(self.classes)) + self.label

    @cached_property
    def habits(self) -> Floats:
        """How often each annotator gave each class."""
        shape = len(self.annotators), len(self.classes)
        return total(self.cell, None, shape[0] * shape[1]).reshape(shape)

    @cached_property
    def base_rates(self) -> Floats:
        counts: Floats = self.habits.sum(axis=0) + 0.5
        return counts / (len(self) + 0.5 * len(counts))

    @cached_property
    def magnitudes(self) -> Magnitudes:
        """The labels as numbers to model. There are none on a nominal scale."""
        assert self.value is not None
        return tame(self.value, self.item) if self.binned else Magnitudes(self.value)

    @cached_property
    def item_spans(self) -> list[slice]:
        """Blocks of items for one pass of a model. None is smaller than the table that it adds to."""
        classes = len(self.classes)
        entries = min(max(2 * BLOCK, 4 * self.habits.size * classes), 32 * BLOCK)
        cuts = np.unique(self.item[:: max(1, entries // classes)]).tolist()
        return [slice(start, stop) for start, stop in pairwise([*cuts, len(self.items)])]

    @cached_property
    def blocks(self) -> list[tuple[slice, "csr_array[Any]"]]:
        """For each block of items, which (annotator, class) cells were given on each item."""
        return [(span, self._incidence(span)) for span in self.item_spans]

    def labels_of(self, items: slice) -> slice:
        return slice(int(self.starts[items.start]), int(self.starts[items.stop]))

    def tally(self, weights: Floats | None = None, items: slice | None = None) -> Floats:
        """Items by classes: the number of votes, or the sum of their annotators' weights."""
        items, classes = items or slice(0, len(self.items)), len(self.classes)
        table = np.empty((items.stop - items.start, classes), self.dtype)
        for span in spans(*table.shape):
            first = items.start + span.start
            rows = self.labels_of(slice(first, items.start + span.stop))
            weight = None if weights is None else weights[self.annotator[rows]]
            place = (self.item[rows] - first) * classes + self.label[rows]
            table[span] = total(place, weight, table[span].size).reshape(-1, classes)
        return table

    def clamp(self, probabilities: Floats, items: slice = slice(None)) -> Floats:
        """Make the items with a known label certain, in place."""
        known = self.known[items]
        rows = np.flatnonzero(known >= 0)
        probabilities[rows] = 0
        probabilities[rows, known[rows]] = 1
        return probabilities

    def _incidence(self, items: slice) -> "csr_array[Any]":
        rows = self.labels_of(items)
        starts = (self.starts[items.start : items.stop + 1] - rows.start).astype(np.int32)
        ones = np.ones(rows.stop - rows.start, self.dtype)
        return csr_array((ones, self.cell[rows], starts), shape=(len(starts) - 1, self.habits.size))
