"""NUTMEG (Ivey, Gauch and Jurgens 2025), with the groups' labels linked and with room for ambiguity.

Each item has a class z and is of one of three kinds:

- shared: every group's true label is z;
- ambiguous: the same, but everyone's reading scatters around z, whatever their group;
- split: each group draws its true label from a learned table, given z.

As in MACE, an annotator gives their reading with probability c, and otherwise guesses. Given z and the kind,
groups are independent, so inference is exact and takes time only for (item, group) pairs with labels.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma, expit

from crowdstats.arrays import Floats, Ints, row_peaks, row_sums, runs, shares, softmax
from crowdstats.methods import confusion
from crowdstats.methods.em import solve
from crowdstats.methods.mace import guessing_posterior
from crowdstats.options import MaceOptions
from crowdstats.votes import Votes
from crowdstats.warm import Memory

KIND_PRIOR = np.array([[1.0], [0.1], [0.1]])  # items' worth, for shared, ambiguous and split
READING_PRIOR = 5.0


class Parameters(NamedTuple):
    knows: Floats  # annotators by 1
    kinds: Floats  # kinds by classes, summing to 1
    readings: Floats  # labels by states: a clear class, then an ambiguous one
    tables: Floats  # sides by z by true label
    likelihood: Floats  # (annotator, label) by states
    logs: Floats


class _Block(NamedTuple):
    items: slice
    given: "csr_array[Any]"  # a row for each (side, item) that has labels, sorted by side
    gather: "csr_array[Any]"  # items by those rows
    item: Ints
    sides: list[tuple[int, slice]]
    row: Ints  # for each label


@dataclass(frozen=True, eq=False)
class NutmegFit:
    probabilities: Floats  # items by groups by classes
    divisive: Floats  # each item's probability that the groups' true labels are not all one
    competence: Floats
    guesses: Floats
    converged: bool
    model: "Linked"
    parameters: Parameters

    def expected_readings(self, block: int) -> Floats:
        """For each label in a block, what its giver's group reads in the item, judging by everyone else."""
        return self.model.expected_readings(self.model.blocks[block], self.parameters)


def fit_nutmeg(
    votes: Votes, side: Ints, options: MaceOptions | None = None, memory: Memory | None = None, key: str = ""
) -> NutmegFit:
    """`side` numbers each annotator's group from 0. Those with -1 form one more group, which is not reported.

    `key` names the grouping in `memory`.
    """
    confusion.check_size(votes)
    memory, people = memory or Memory(votes), len(side)
    model = Linked(votes, side, options or MaceOptions())
    start = model.start()
    start[:people] = memory.personal(f"nutmeg people {key}", start[:people])
    start[people:] = memory.shared(f"nutmeg items {key}", start[people:])
    solution = solve(model.step, start, model.unit(), tolerance=1e-3)
    known = memory.states[f"nutmeg people {key}"] = solution.counts[:people]
    memory.states[f"nutmeg items {key}"] = solution.counts[people:]
    parameters = model.parameters(solution.counts)
    knowing, guessing, guesses = guessing_posterior(votes, known, model.options)
    competence = (knowing / (knowing + guessing))[:, 0]
    return NutmegFit(
        *model.results(parameters), competence, shares(guesses), solution.converged, model, parameters
    )


class Linked:
    """The state is one table of expected counts, with a column for each class. See `_parts` for its rows."""

    def __init__(self, votes: Votes, side: Ints, options: MaceOptions) -> None:
        self.votes, self.options = votes, options
        self.groups = int(side.max()) + 1
        self.side = np.where(side < 0, self.groups, side)
        self.sides, self.classes = int(self.side.max()) + 1, len(votes.classes)
        self.blocks = [self._block(span) for span in votes.item_spans]
        self.eye = np.eye(self.classes)
        self.scatter = self.eye + 1 / self.classes

    def _block(self, items: slice) -> _Block:
        votes, rows, count = self.votes, self.votes.labels_of(items), items.stop - items.start
        key = self.side[votes.annotator[rows]] * count + (votes.item[rows] - items.start)
        order = np.argsort(key, kind="stable")
        first = runs(key[order])
        side, item = np.divmod(key[order[first]], count)
        edges = np.append(first, len(key)).astype(np.int32)
        ones = np.ones(len(key), votes.dtype)
        given = csr_array((ones, votes.cell[rows][order], edges), shape=(len(first), votes.habits.size))
        gather = csr_array((ones[: len(first)], (item, np.arange(len(first)))), shape=(count, len(first)))
        bounds = np.append(runs(side), len(side)).tolist()
        sides = [(int(side[a]), slice(a, b)) for a, b in pairwise(bounds)]
        row = np.empty(len(key), np.int32)
        row[order] = np.repeat(np.arange(len(first)), np.diff(edges))
        return _Block(items, given, gather, item, sides, row)

    def _parts(self, counts: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Views of the state: labels known, kinds of item, ambiguous readings, and the groups' tables."""
        known, kinds, readings, tables = np.split(counts, np.cumsum([len(self.side), 3, self.classes]))
        return known, kinds, readings, tables.reshape(self.sides, self.classes, self.classes)

    def _empty(self) -> Floats:
        return np.zeros((len(self.side) + 3 + (1 + self.sides) * self.classes, self.classes))

    def unit(self) -> Floats:
        unit = np.full((len(self._empty()), 1), len(self.votes.items) / np.sqrt(len(self.side)))
        unit[: len(self.side), 0] = self.votes.per_annotator + 1
        return unit

    def start(self) -> Floats:
        counts, items = self._empty(), len(self.votes.items)
        known, kinds, _, tables = self._parts(counts)
        known[:] = 0.9 * self.votes.habits
        kinds[:] = items * np.outer([0.5, 0.1, 0.4], self.votes.base_rates)
        tables[:] = 0.4 * items / self.classes**2
        largest = np.bincount(self.side, self.votes.per_annotator)[: self.groups].argmax()
        tables[largest] = 0.4 * items / self.classes * self.eye
        return counts

    def parameters(self, counts: Floats) -> Parameters:
        known, kinds, readings, tables = self._parts(counts)
        knowing, guessing, guesses = guessing_posterior(self.votes, known, self.options)
        knows = np.clip(expit(digamma(knowing) - digamma(guessing)), 1e-6, 1 - 1e-6)
        readings = np.vstack([self.eye, shares(readings + READING_PRIOR * self.scatter)]).T
        likelihood = knows[:, :, None] * readings + ((1 - knows) * shares(guesses))[:, :, None]
        likelihood = likelihood.reshape(-1, 2 * self.classes).astype(self.votes.dtype, copy=False)
        kinds, tables = kinds + KIND_PRIOR, shares(tables + self.scatter / 2)
        return Parameters(knows, kinds / kinds.sum(), readings, tables, likelihood, np.log(likelihood))

    def expect(self, block: _Block, parameters: Parameters) -> tuple[Floats, Floats, Floats]:
        """Each item's posterior over (kind, z); each row's likelihood by true label, and by z if split."""
        classes = self.classes
        rows = block.given @ parameters.logs
        rows -= row_peaks(rows[:, :classes])
        by_label = np.exp(rows[:, :classes])
        by_class = np.empty_like(by_label)
        for side, span in block.sides:
            np.matmul(by_label[span], parameters.tables[side].T.astype(by_label.dtype), out=by_class[span])
        items = np.hstack([block.gather @ rows, block.gather @ np.log(by_class)])
        items += np.log(parameters.kinds).ravel()
        known = self.votes.known[block.items]
        fixed = np.flatnonzero(known >= 0)
        allowed = np.hstack([self.eye, self.eye, 0 * self.eye])[known[fixed]]
        items[fixed] = np.where(allowed, items[fixed], -np.inf)
        return softmax(items), by_label, by_class

    def states(self, block: _Block, parameters: Parameters, tables: Floats) -> tuple[Floats, Floats]:
        """Each row's posterior over states, and each item's over (kind, z). Adds counts to `tables`."""
        classes = self.classes
        items, by_label, by_class = self.expect(block, parameters)
        states = items[:, : 2 * classes][block.item]
        ratio = items[:, 2 * classes :][block.item] / by_class
        for side, span in block.sides:
            table = parameters.tables[side].astype(by_label.dtype)
            states[span, :classes] += (ratio[span] @ table) * by_label[span]
            tables[side] += (ratio[span].T @ by_label[span]) * table
        return states, items

    def step(self, counts: Floats) -> Floats:
        parameters, counts = self.parameters(counts), self._empty()
        known, kinds, readings, tables = self._parts(counts)
        seen = np.zeros_like(parameters.logs)
        for block in self.blocks:
            states, items = self.states(block, parameters, tables)
            seen += block.given.T @ states
            kinds += (np.ones(len(items), items.dtype) @ items).reshape(3, -1)
        read = (seen / parameters.likelihood).reshape(len(known), self.classes, -1)
        read *= parameters.knows[:, :, None] * parameters.readings
        known[:], readings[:] = row_sums(read)[:, :, 0], read.sum(axis=0).T[self.classes :]
        return counts

    def results(self, parameters: Parameters) -> tuple[Floats, Floats]:
        """Items by groups by classes, and each item's probability of being divisive."""
        classes, tables = self.classes, parameters.tables[: self.groups]
        probabilities = np.empty((len(self.votes.items), self.groups, classes), self.votes.dtype)
        divisive = np.empty(len(self.votes.items))
        for block in self.blocks:
            items, by_label, by_class = self.expect(block, parameters)
            shared, split = items[:, :classes] + items[:, classes : 2 * classes], items[:, 2 * classes :]
            # A split item may still leave every group with one label. That chance is a product over groups.
            start, end = np.log(split + 1e-30, dtype=float), np.zeros(split.shape)
            spans = dict(block.sides)
            for group, table in enumerate(tables):
                span = spans.get(group, slice(0))
                seen, label, scale = block.item[span], by_label[span], by_class[span]
                probabilities[block.items, group] = shared + split @ table
                probabilities[block.items, group][seen] = shared[seen] + (split[seen] / scale) @ table * label
                start[seen] -= np.log(scale)
                end[seen] += np.log(label + 1e-30)
            divisive[block.items] = row_sums(split)[:, 0] - _chain(start, np.log(tables).sum(axis=0), end)
        return probabilities, np.clip(divisive, 0, 1)

    def expected_readings(self, block: _Block, parameters: Parameters) -> Floats:
        states, _ = self.states(block, parameters, np.zeros_like(parameters.tables))
        own = parameters.likelihood[self.votes.cell[self.votes.labels_of(block.items)]]
        return shares(states[block.row] / own) @ parameters.readings.T.astype(own.dtype)


def _chain(start: Floats, middle: Floats, end: Floats) -> Floats:
    """For each row r, the sum over z and k of exp(start[r, z] + middle[z, k] + end[r, k]), at most 1."""
    first, last = row_peaks(start), row_peaks(end)
    sums = row_sums(np.exp(start - first) @ np.exp(middle - middle.max()) * np.exp(end - last))
    chance: Floats = np.exp(np.minimum(np.log(sums + 1e-300) + first + last + middle.max(), 0))
    return chance[:, 0]
