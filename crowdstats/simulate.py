"""Simulated crowds with a known truth, for tests, benchmarks and trying a design out."""

from dataclasses import dataclass

import numpy as np

from crowdstats.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Crowd:
    """Items, annotators and classes are numbered from 0."""

    item: Ints
    annotator: Ints
    label: Ints
    truth: Ints  # items by (majority, minority)
    competence: Floats
    minority: Bools

    @property
    def columns(self) -> tuple[Ints, Ints, Ints]:
        return self.item, self.annotator, self.label

    @property
    def groups(self) -> dict[int, str]:
        return {person: "minority" if few else "majority" for person, few in enumerate(self.minority)}


def simulate_crowd(
    items: int = 300,
    annotators: int = 30,
    *,
    per_item: int = 5,
    classes: int = 2,
    competence: tuple[float, float] = (0.6, 0.95),
    spammers: int = 0,
    minority: int = 0,
    divisive: float = 0.0,
    seed: int = 0,
) -> Crowd:
    """The first `spammers` people click at random. The last `minority` read a share of items differently."""
    rng = np.random.default_rng(seed)
    skill = np.where(np.arange(annotators) < spammers, 0, rng.uniform(*competence, annotators))
    few = np.arange(annotators) >= annotators - minority
    usual = rng.integers(classes, size=items)
    shift = (rng.random(items) < divisive) * rng.integers(1, classes, size=items)
    truth = np.column_stack([usual, (usual + shift) % classes])
    # Sorted draws, each pushed past the one before, are distinct people.
    seats = np.sort(rng.integers(annotators - per_item + 1, size=(items, per_item))) + np.arange(per_item)
    who = rng.permutation(annotators)[
        (seats + rng.integers(annotators, size=(items, 1))) % annotators
    ].ravel()
    item = np.repeat(np.arange(items), per_item)
    knows = rng.random(len(who)) < skill[who]
    label = np.where(knows, truth[item, few[who].astype(int)], rng.integers(classes, size=len(who)))
    return Crowd(item, who, label, truth, skill, few)
