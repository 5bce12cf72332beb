"""Spreading each item's labels over the survey's groups, so that the groups can be compared."""

from collections.abc import Mapping
from functools import lru_cache
from math import ceil, sqrt
from typing import Any

from django.db.models import Count

from assignment.models import Enrolment
from surveys.models import Respondent

# With fewer people than this, the largest group so far may yet turn out to be the minority.
TOO_FEW_TO_TELL = 5
RECOUNT_EVERY = 20

_ON_ITEM = """(SELECT {verdict} FROM (
        SELECT a.enrolment_id AS id FROM assignment_answer a
            WHERE a.item_id = d.item_id AND a.state = 'counted' AND NOT a.excluded
        UNION ALL SELECT h.id FROM assignment_enrolment h WHERE h.held_item_id = d.item_id
    ) people JOIN assignment_enrolment e ON e.id = people.id
    JOIN surveys_respondent r ON r.id = e.respondent_id
    WHERE r."group" <> '')"""
_MINE = """count(*) FILTER (WHERE r."group" = %(group)s)"""
_LEAVES_LAST_SEAT = (
    f"""(d.wanted - d.taken > 1 OR count(DISTINCT r."group") > 1 OR (%(group)s <> '' AND {_MINE} = 0))"""
)

LEAVES_LAST_SEAT = f"(d.wanted - d.taken > 1 OR {_ON_ITEM.format(verdict=_LEAVES_LAST_SEAT)})"
HAS_SEAT = "(d.taken = 0 OR {})".format(
    _ON_ITEM.format(
        verdict=f"{_MINE} * %(overlap)s < %(seats)s * CAST(d.wanted AS bigint) AND {_LEAVES_LAST_SEAT}"
    )
)


def seats_of(group: str, sizes: Mapping[str, int], overlap: int, *, scarce: bool) -> int:
    """How many of an item's labels one group should give.

    Where quotas make labels scarce, a group's share is counted low by one standard error: a second label
    from a small group on one item is a label missing from another.
    """
    if scarce and sizes[group] < TOO_FEW_TO_TELL:
        return 1
    people = sum(sizes.values())
    seats = {name: max(1, round(overlap * (n - scarce * sqrt(n)) / people)) for name, n in sizes.items()}
    largest = max(sorted(sizes), key=sizes.__getitem__)
    if group != largest:
        return min(seats[group], overlap - 1)
    for_others = min(sum(seats.values()) - seats[group], ceil(overlap * (1 - sizes[group] / people)))
    # One seat waits even for a group that has not arrived yet.
    return overlap - min(max(for_others, 1), overlap - 1)


@lru_cache(maxsize=4096)
def _group_and_sizes(
    project_id: int, respondent_id: int | None, _stamp: object
) -> tuple[str, dict[str, int]]:
    grouped = Respondent.objects.filter(project_id=project_id).exclude(group="")
    sizes = dict(grouped.values_list("group").annotate(Count("pk")))
    group = grouped.filter(pk=respondent_id or 0).values_list("group", flat=True).first() or ""
    return (group if group in sizes else ""), sizes


def preferences(enrolment: Enrolment) -> tuple[list[str], dict[str, Any]]:
    """Conditions on an item, from the strictest to the mildest, and their parameters."""
    project = enrolment.project
    rules = project.study.assignment
    overlap = rules.labels_per_item or 0
    if not (rules.balance_groups and project.study.nutmeg.group_by and overlap > 1):
        return [], {}
    stamp = (enrolment.secret, project.digest, enrolment.answered // RECOUNT_EVERY)
    group, sizes = _group_and_sizes(project.pk, enrolment.respondent_id, stamp)
    seats = seats_of(group, sizes, overlap, scarce=bool(rules.items_per_annotator)) if group else overlap
    return [HAS_SEAT, LEAVES_LAST_SEAT], {"group": group, "seats": seats, "overlap": overlap}
