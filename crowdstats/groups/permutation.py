"""Do people agree more with their own group than with others? Tested by shuffling people between groups.

Each label is measured from its item's average. The statistic adds up, over pairs of people in one group, the
products of those residuals. Nothing in it but the pairing depends on the groups, so the test is exact.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

import numpy as np
from scipy.sparse import csr_array, triu

from crowdstats.arrays import Floats, Ints, total
from crowdstats.scatter import mean_square
from crowdstats.votes import Votes

SHUFFLES = 999
ENOUGH_EXCEEDING = 30  # once this many shuffles do as well, the answer is clear
# Past these limits the test runs on a sample of the items, which keeps it exact.
MOST_PAIRS = 400_000  # of people who share an item: each shuffle goes through them
MOST_LABEL_PAIRS, MOST_LABELS = 20_000_000, 500_000
MOST_PER_ITEM = 400


@dataclass(frozen=True)
class GroupTest:
    p_value: float
    smallest_p_value: float  # the least that so few people allow
    shuffles: int
    explained: float  # share of the disagreement within items that lies between groups, beyond chance


UNTESTABLE = GroupTest(1.0, 1.0, 0, 0.0)


def compare_groups(votes: Votes, side: Ints, seed: int = 0, shuffles: int = SHUFFLES) -> GroupTest:
    """`side` gives each annotator's group, or -1 to leave them out."""
    rng, members = np.random.default_rng(seed), side[side >= 0]
    if len(np.unique(members)) < 2:
        return UNTESTABLE
    pairs = _Pairs(votes, side, rng)
    if pairs.spread < 1e-9:
        return UNTESTABLE
    observed = pairs.statistic(members[None])[0]
    splits = _splits(members)
    exact = splits <= shuffles
    draws = _every_split(members) if exact else _random_splits(members, rng, shuffles)
    done = exceeding = 0
    while (exact or exceeding < ENOUGH_EXCEEDING) and (batch := list(islice(draws, 64))):
        exceeding += int(np.sum(pairs.statistic(np.array(batch)) >= observed - 1e-7 * pairs.spread))
        done += len(batch)
    p_value = exceeding / done if exact else (exceeding + 1) / (done + 1)
    return GroupTest(p_value, 1 / min(splits, shuffles + 1), done, _explained(votes, side))


class _Pairs:
    """For each two people who share items, the sum of the products of their residuals."""

    def __init__(self, votes: Votes, side: Ints, rng: np.random.Generator) -> None:
        rows = _sample(votes, np.flatnonzero(side[votes.annotator] >= 0), rng)
        item = np.unique(votes.item[rows], return_inverse=True)[1]
        person = (np.cumsum(side >= 0) - 1)[votes.annotator[rows]]
        self.spread = 0.0
        if not len(rows):
            return
        shape = int(np.sum(side >= 0)), int(item.max()) + 1
        n = np.bincount(item)[item]
        weight = 1 / np.sqrt(n)

        def table(values: Floats) -> "csr_array[Any]":
            return csr_array((values * weight, (person, item)), shape=shape)

        if votes.value is None:
            # The product of two centred one-hot rows, expanded so that no row of all the classes is needed.
            _, choice, size = np.unique(
                item * len(votes.classes) + votes.label[rows], return_inverse=True, return_counts=True
            )
            share = size[choice] / n
            offset = share - total(item, share / n, shape[1])[item] / 2
            same = csr_array((weight, (person, choice)), shape=(shape[0], len(size)))
            cross = table(offset) @ table(np.ones(len(rows))).T
            products = same @ same.T - cross - cross.T
        else:
            value = votes.magnitudes.values[rows]
            value = value / (np.std(value) or 1)
            residuals = table(value - total(item, value / n, shape[1])[item])
            products = residuals @ residuals.T
        self.spread = float(products.diagonal().sum())
        # Residuals on an item sum to zero, so any two are opposed on average. Left in, that would make groups
        # look different just because their members seldom meet.
        variance = self.spread / np.sum((n - 1) / n**2)
        upper = triu(products + variance * (table(weight) @ table(weight).T), 1, format="coo")
        self.first, self.second, self.products = upper.row, upper.col, upper.data

    def statistic(self, splits: Ints) -> Floats:
        sides = np.ascontiguousarray(splits.T, np.uint8 if splits.max() < 256 else np.int32)
        sums = np.zeros(len(splits))
        for start in range(0, len(self.products), 4096):
            part = slice(start, start + 4096)
            sums += self.products[part] @ (sides[self.first[part]] == sides[self.second[part]])
        return sums


def _explained(votes: Votes, side: Ints) -> float:
    rows = np.flatnonzero(side[votes.annotator] >= 0)
    answers, item = (votes.label if votes.value is None else votes.magnitudes.values)[rows], votes.item[rows]
    overall = mean_square(item, answers, nominal=votes.value is None)
    cell = item * np.int64(side.max() + 1) + side[votes.annotator[rows]]
    within = mean_square(cell, answers, nominal=votes.value is None)
    return max(0.0, 1 - within / overall) if overall and within is not None else 0.0


def _sample(votes: Votes, rows: Ints, rng: np.random.Generator) -> Ints:
    n = np.bincount(votes.item[rows], minlength=len(votes.items))
    if n.max() > MOST_PER_ITEM:
        rows = rows[rng.random(len(rows)) * n[votes.item[rows]] < MOST_PER_ITEM]
        n = np.bincount(votes.item[rows], minlength=len(votes.items))
    order = rng.permutation(len(n))
    kept = np.zeros(len(n), bool)
    most = MOST_LABEL_PAIRS if math.comb(len(votes.annotators), 2) <= MOST_PAIRS else MOST_PAIRS
    kept[order] = (np.cumsum((n * (n - 1) // 2)[order]) <= most) & (
        np.cumsum((n * (n > 1))[order]) <= MOST_LABELS
    )
    return rows[(kept & (n > 1))[votes.item[rows]]]


def _splits(members: Ints) -> float:
    """The number of different ways to split these people into groups of these sizes."""
    sizes = np.bincount(members)
    swaps = np.unique(sizes, return_counts=True)[1]
    logs = math.lgamma(len(members) + 1) - sum(math.lgamma(n + 1) for n in [*sizes, *swaps])
    return round(math.exp(min(logs, 50)))


def _random_splits(members: Ints, rng: np.random.Generator, count: int) -> Iterator[Ints]:
    return (rng.permutation(members) for _ in range(count))


def _every_split(members: Ints) -> Iterator[Ints]:
    def fill(split: Ints, sizes: list[int]) -> Iterator[Ints]:
        if not sizes:
            yield split
            return
        # The first person left starts the next group, so no split comes up twice under other names.
        first, *rest = np.flatnonzero(split < 0).tolist()
        for size in set(sizes):
            remaining = sizes.copy()
            remaining.remove(size)
            for others in combinations(rest, size - 1):
                grown = split.copy()
                grown[[first, *others]] = len(remaining)
                yield from fill(grown, remaining)

    return fill(np.full(len(members), -1), np.bincount(members).tolist())
