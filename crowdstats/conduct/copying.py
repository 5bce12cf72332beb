"""Pairs of accounts that give the same answers, the unusual ones too.

Two careful people agree on nearly everything, so agreement alone is no evidence. What counts is giving
the same answer where most of the others gave another. Two members of a minority do that too, so the pair
must also slip apart less often than careful people do, or go against the others more than a minority does.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.special import bdtr, bdtrc

from crowdstats.arrays import Ints

FEWEST_SHARED = 20
IDENTICAL = 0.97
MOST_VOTES = 60  # Units with more are left out, because pairs grow with the square.
# Honest people tend to make the same mistakes, so a shared one is never taken as rarer than this.
COMMONEST_SLIP = 1 / 3
ODDS = 20  # against chance, after allowing for the number of pairs
ONE_ANSWER = 0.9
# What may be expected of two honest people who share a view: each slips a quarter as often as the typical
# person, and they differ from the others on a third of the items.
CAREFUL, DISSENT, LEVEL = 0.25, 1 / 3, 0.01


@dataclass(frozen=True)
class Copy:
    first: int
    second: int
    shared: int
    same: int
    unusual: int
    evidence: float  # log odds against chance


def find_copies(person: Ints, unit: Ints, label: Ints) -> list[Copy]:
    """All three are numbered from 0, with at most one row for a person and unit."""
    if not len(person):
        return []
    classes, people = int(label.max()) + 1, int(person.max()) + 1
    cell = np.unique(unit.astype(np.int64) * classes + label, return_inverse=True)[1]
    voters, alike = np.bincount(unit)[unit], np.bincount(cell)[cell]
    habits = csr_array((np.ones(len(person)), (person, label)))
    # People who always press one button match each other without copying.
    varied = habits.max(axis=1).toarray().ravel() < ONE_ANSWER * np.bincount(person)
    usable = (voters <= MOST_VOTES) & varied[person]
    share = (alike - 2) / np.maximum(voters - 2, 1)
    unusual = usable & (alike > 1) & (voters > 2) & (share < 0.5)
    surprise = -np.log(np.maximum((alike - 1.5) / np.maximum(voters - 1, 1), COMMONEST_SLIP))

    def together(column: Ints, rows: Any, weights: Any = None) -> Any:
        places, shape = (person[rows], column[rows]), (people, int(column.max()) + 1)
        ones = csr_array((np.ones(len(places[0])), places), shape)
        return (ones if weights is None else csr_array((weights[rows], places), shape)) @ ones.T

    pairs = triu(together(cell, unusual, surprise), 1, format="coo")
    allowance = np.log(max(people * (people - 1) / 2, 1))
    likely = pairs.data >= allowance + np.log(ODDS)
    if not likely.any():
        return []
    first, second, evidence = pairs.row[likely], pairs.col[likely], pairs.data[likely] - allowance
    theirs = usable & np.isin(person, np.concatenate([first, second]))
    shared, same, odd = (
        together(column, rows)[first, second].astype(int)
        for column, rows in ((unit, theirs), (cell, theirs), (cell, theirs & unusual))
    )
    found = (shared >= FEWEST_SHARED) & (same >= IDENTICAL * shared)
    outvoted = np.bincount(person, (voters > 2) & (2 * alike < voters))
    given = np.bincount(person)
    slips = float(np.median(outvoted[given > 0] / given[given > 0]))
    too_alike, too_odd = bdtr(shared - same, shared, 2 * CAREFUL * slips), bdtrc(odd - 1, shared, DISSENT)
    found &= np.minimum(too_alike, too_odd) <= LEVEL
    return list(
        map(Copy, *(values[found].tolist() for values in (first, second, shared, same, odd, evidence)))
    )
