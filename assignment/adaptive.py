"""Adaptive overlap, as the queue sees it. `aggregation.settling` decides which items are in doubt."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import F, QuerySet

from assignment.models import Demand
from assignment.queue import batches
from projects.models import Project


class Verdict(NamedTuple):
    item_id: int
    labels: int
    settled: bool


def awaiting_verdict(project: Project) -> QuerySet[Demand]:
    """Items that have all the labels asked for so far, and may be given another."""
    rules = project.study.assignment
    if not rules.adaptive:
        return Demand.objects.none()
    full = project.demands.filter(taken__gte=F("wanted"), taken__lt=rules.labels_per_item or 0)
    return full.exclude(judged=F("taken"))


def apply_verdicts(project: Project, verdicts: Iterable[Verdict]) -> None:
    alike = defaultdict(list)
    for item_id, labels, settled in verdicts:
        alike[labels, settled].append(item_id)
    for (labels, settled), item_ids in alike.items():
        for _, batch in batches(sorted(item_ids)):
            # An item whose last label was still only leased, or that has changed since, waits for next time.
            rows = awaiting_verdict(project).filter(item_id__in=batch, taken=labels)
            rows.update(judged=labels, wanted=labels + (not settled))
