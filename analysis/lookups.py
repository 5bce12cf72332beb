"""What the answers' items and people have in common: a field's value, or a group."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from aggregation.sheet import Column
from analysis.specs import field_text
from crowdstats import StatsError
from crowdstats.arrays import Ints
from crowdstats.comparisons.ratings import Codes
from projects.models import Item, Project
from surveys.groups import groups_by


def item_fields(
    project: Project, names: Iterable[str], kind: str = Item.Kind.DATA
) -> dict[str, dict[int, str]]:
    """For each field, its text by item. Items that lack it are absent."""
    found: dict[str, dict[int, str]] = {name: {} for name in names if name}
    if found:
        for pk, data in project.items.filter(kind=kind).values_list("pk", "data").iterator(5000):
            for name, texts in found.items():
                if text := field_text(data.get(name)):
                    texts[pk] = text
    for name, texts in found.items():
        if not texts:
            raise StatsError(
                f"No {'gold item' if kind == Item.Kind.GOLD else 'item'} has the field {name!r}."
            )
    return found


def groups_of(project: Project, name: str, people: Ints) -> dict[int, str]:
    """Each of these enrolments' group, with groups of fewer than five merged or left out."""
    working = set(np.unique(people).tolist())
    pairs = project.enrolments.filter(respondent__isnull=False).values_list("respondent_id", "pk")
    enrolment_of = {respondent: pk for respondent, pk in pairs if pk in working}
    groups = groups_by(project, name).among(enrolment_of).merged()
    if len(groups.sizes) < 2:
        raise StatsError(f"There are not yet two groups by {name!r} with five annotators each.")
    return {enrolment_of[respondent]: group for respondent, group in groups.of.items()}


def looked_up(keys: Ints, texts: Mapping[int, str]) -> tuple[Codes, tuple[str, ...]]:
    """Each key's place among the sorted texts, or -1 if it has none, and those texts."""
    distinct, row = np.unique(keys, return_inverse=True)
    codes, names = sorted_codes([texts.get(key, "") for key in distinct.tolist()])
    return codes[row], names


def sorted_codes(texts: Sequence[str]) -> tuple[Codes, tuple[str, ...]]:
    names = tuple(sorted(set(texts) - {""}))
    place = {name: code for code, name in enumerate(names)}
    return np.array([place.get(text, -1) for text in texts], dtype=np.intp), names


def parts_of(column: Column) -> tuple[Codes, tuple[str, ...]]:
    """The row that each reading is about, where the rows come from the item."""
    codes, names = sorted_codes([reading.part for reading in column.observations])
    return codes[column.code], names


def dense(*keys: Ints) -> Codes:
    """One number for each distinct combination, from 0 up."""
    codes = np.zeros(len(keys[0]), dtype=np.intp)
    for key in keys:
        codes = np.unique(codes * (int(key.max(initial=0)) + 2) + key, return_inverse=True)[1]
    return codes
