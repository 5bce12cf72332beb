"""How far a study has come. This reads every item, so pages show what the worker has stored."""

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
