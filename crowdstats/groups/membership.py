from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from crowdstats.arrays import Ints
from crowdstats.columns import as_dict, natural_key
from crowdstats.votes import Votes

SMALLEST_GROUP = 2  # one person's view cannot be told from that person's mistakes


@dataclass(frozen=True, eq=False)
class Membership:
    names: tuple[Any, ...]
    group: Ints  # for each annotator, a place in `names`, or -1

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.group[self.group >= 0], minlength=len(self.names))

    @property
    def modelled(self) -> Ints:
        """The groups that are large enough to have a view of their own."""
        return np.flatnonzero(self.sizes >= SMALLEST_GROUP)

    @property
    def side(self) -> Ints:
        """For each annotator, a place in `modelled`, or -1."""
        places = np.full(len(self.names) + 1, -1)
        places[self.modelled] = np.arange(len(self.modelled))
        return places[self.group]


def membership_of(votes: Votes, groups: Mapping[Any, Any]) -> Membership:
    given = as_dict(groups)
    names = sorted({given[person] for person in votes.annotators if person in given}, key=natural_key)
    places = {name: place for place, name in enumerate(names)}
    group = [places[given[person]] if person in given else -1 for person in votes.annotators]
    return Membership(tuple(names), np.array(group))
