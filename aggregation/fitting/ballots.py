"""Each measure's readings as one vote a person and unit, which is what the models take."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np

from aggregation.sheet import Column, expand, numbering
from crowdstats import Coded, Scale
from crowdstats.arrays import Bools, Ints
from projects.questions import Measure, Observation

ENDS = ("best", "worst")
# For each kind of measure, an observation as (part, label) pairs.
VOTES: dict[str, Callable[[Measure, Observation], Iterable[tuple[str, Any]]]] = {
    "ranking": lambda _, seen: [("", seen.options[seen.value.index(min(seen.value))])] if seen.value else [],
    "distribution": lambda measure, seen: [("", measure.labels[seen.value.index(max(seen.value))])],
    "best-worst": lambda _, seen: [
        (end, ascii_uppercase[seen.options.index(chosen)])
        for end, chosen in zip(ENDS, seen.value, strict=True)
        if chosen in seen.options
    ],
}


@dataclass(frozen=True, eq=False)
class Ballots:
    """Vote `v` comes from reading `reading[v]` of the column. A unit is an item, or one part of an item."""

    column: Column
    reading: Ints
    unit: Ints
    label: Coded
    # For each unit:
    item: Ints
    part: Coded
    gold: Bools

    def __len__(self) -> int:
        return len(self.unit)

    @property
    def person(self) -> Ints:
        return self.column.person[self.reading]

    @property
    def scale(self) -> Scale:
        kind = self.column.measure.kind
        return kind if kind in ("ordinal", "interval") else "nominal"

    @property
    def order(self) -> Sequence[str] | None:
        labels = self.column.measure.labels
        return labels if labels and set(labels).issuperset(self.label.values) else None

    def columns(self) -> tuple[Coded, Coded, Coded]:
        people, person = np.unique(self.person, return_inverse=True)
        return Coded(range(len(self.item)), self.unit), Coded(people.tolist(), person), self.label

    def unit_of(self, item: int, part: str) -> int | None:
        first, last = np.searchsorted(self.item, [item, item + 1]).tolist()
        return next((unit for unit in range(first, last) if self.part_of(unit) == part), None)

    def part_of(self, unit: int) -> str:
        return str(self.part.values[self.part.codes[unit]])


def votes_in(measure: Measure, observation: Observation) -> Iterable[tuple[str, Any]]:
    if measure.kind in VOTES:
        return VOTES[measure.kind](measure, observation)
    return [(observation.part, observation.value)]


def ballots_of(column: Column) -> Ballots:
    parts, labels = numbering(), numbering()
    used = np.flatnonzero(np.bincount(column.code)).tolist()
    found = [
        (code, parts[part], labels[label])
        for code in used
        for part, label in votes_in(column.measure, column.observations[code])
    ]
    codes, part, label = np.array(found, np.int32).reshape(-1, 3).T
    reading, vote = expand(column.code, codes, np.arange(len(codes)))
    # Parts in the order of their names, so that the order of the answers does not matter.
    names = sorted(parts)
    place = np.argsort([parts[name] for name in names]).astype(np.int64)
    width = max(len(names), 1)
    units, first, unit = np.unique(
        column.item[reading] * width + place[part[vote]], return_index=True, return_inverse=True
    )
    gold = column.sheet.gold[column.row[reading[first]]]
    return Ballots(
        column,
        reading,
        unit,
        Coded(list(labels), label[vote]),
        units // width,
        Coded(names, units % width),
        gold,
    )
