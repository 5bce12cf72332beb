"""Whether something, such as being flagged, falls mostly on one group."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from math import comb
from typing import Any

LEVEL = 0.05
FEWEST = 3
RATIO = 2


@dataclass(frozen=True)
class Imbalance:
    attribute: str
    group: Hashable
    affected: int
    people: int
    affected_others: int
    others: int
    p_value: float  # Fisher's exact test, one-sided, with Bonferroni's correction for the attributes


def find_imbalance(
    affected: Collection[Any], attributes: Mapping[str, Mapping[Any, Any]]
) -> Imbalance | None:
    """The clearest case of a group that holds most of the affected people, at twice the others' rate."""
    found = []
    for attribute, groups in attributes.items():
        hits = Counter(groups[person] for person in affected if person in groups)
        for group, hit in hits.most_common(1):
            size, drawn = sum(name == group for name in groups.values()), hits.total()
            others = len(groups) - size
            if hit >= FEWEST and 2 * hit > drawn and others and hit * others >= RATIO * (drawn - hit) * size:
                ways = sum(comb(size, k) * comb(others, drawn - k) for k in range(hit, drawn + 1))
                p_value = ways / comb(len(groups), drawn) * len(attributes)
                found.append(Imbalance(attribute, group, hit, size, drawn - hit, others, p_value))
    return min((one for one in found if one.p_value <= LEVEL), key=lambda one: one.p_value, default=None)
