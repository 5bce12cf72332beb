"""How far a study has come. These read every item or answer, so pages show what the worker has stored."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Count, F, Q, Sum
from django.db.models.functions import Least

from assignment.leases import holders
from projects.models import Project


@dataclass(frozen=True)
class Progress:
    items: int
    complete_items: int
    # Labels that count toward the items' targets, and the sum of those targets, if there are any.
    labels: int
    labels_wanted: int | None


@dataclass(frozen=True)
class Coverage:
    group: str
    labels: int
    items: int
    # Of the items that have any label.
    share: float


def progress_of(project: Project) -> Progress:
    totals = project.demands.aggregate(
        items=Count("*"),
        full=Count("pk", filter=Q(taken__gte=F("wanted"))),
        places=Sum(Least("taken", "wanted"), default=0),
        target=Sum("wanted", default=0),
    )
    leased = project.demands.filter(item__in=holders(project).values("held_item"))
    held = list(leased.annotate(held=Count("item__holders")).values_list("taken", "wanted", "held"))
    return Progress(
        items=totals["items"],
        complete_items=totals["full"] - sum(taken - n < wanted <= taken for taken, wanted, n in held),
        labels=totals["places"]
        - sum(min(taken, wanted) - min(taken - n, wanted) for taken, wanted, n in held),
        labels_wanted=totals["target"] if project.study.assignment.labels_per_item else None,
    )


def coverage_of(project: Project, group_of_respondent: Mapping[int, str]) -> list[Coverage]:
    """How many items each group has labelled. The caller decides which groups are safe to show."""
    respondents = dict(project.enrolments.values_list("pk", "respondent_id"))
    items: dict[str | None, list[int]] = defaultdict(list)
    for item_id, enrolment_id in (
        project.answers.usable().values_list("item_id", "enrolment_id").iterator(20_000)
    ):
        items[group_of_respondent.get(respondents.get(enrolment_id) or 0)].append(item_id)
    labelled = len(set().union(*items.values()))
    return [
        Coverage(group, len(items[group]), (n := len(set(items[group]))), n / max(labelled, 1))
        for group in sorted(set(group_of_respondent.values()))
    ]
