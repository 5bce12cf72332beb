"""Reserving one item at a time for each person."""

from datetime import timedelta
from enum import Enum

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from assignment import picking, sql
from assignment.adaptive import awaiting_verdict
from assignment.locking import locked
from assignment.models import Answer, Demand, Enrolment
from projects.models import Item, Project


class NoItem(Enum):
    RESERVED = "reserved"  # What is left is held by others, and may come back.
    FINISHED = "finished"


def quota_left(enrolment: Enrolment) -> int | None:
    quota = enrolment.project.study.assignment.quota_of(enrolment.external_id)
    return None if quota is None else max(quota - enrolment.answered, 0)


def holders(project: Project) -> QuerySet[Enrolment]:
    return Enrolment.objects.filter(project=project, held_item__isnull=False)


def has_work_for(enrolment: Enrolment) -> bool:
    """Whether `next_item` would find something. Nothing is reserved."""
    return quota_left(enrolment) != 0 and picking.any_suits(enrolment, "TRUE", {})


def work_may_come_for(enrolment: Enrolment) -> bool:
    """Whether an item that the person has not seen is held by another, or may yet be asked about again."""

    def seen(item: str) -> Exists:
        return Exists(Answer.objects.filter(enrolment=enrolment, item=OuterRef(item)))

    held = holders(enrolment.project).exclude(pk=enrolment.pk).filter(~seen("held_item"))
    return held.exists() or awaiting_verdict(enrolment.project).filter(~seen("item")).exists()


def next_item(enrolment: Enrolment) -> Item | NoItem:
    """The item that the person holds, or a newly reserved one."""
    with locked(enrolment):
        if quota_left(enrolment) == 0 or enrolment.status != Enrolment.Status.ACTIVE:
            release(enrolment)
            return NoItem.FINISHED
        if enrolment.held_item_id is None:
            if not enrolment.answered and crowded_address(enrolment):
                return NoItem.RESERVED
            try:
                enrolment.held_item_id = picking.take_next(enrolment)
            except picking.Contended:
                return NoItem.RESERVED
        if enrolment.held_item_id is None:
            return NoItem.RESERVED if work_may_come_for(enrolment) else NoItem.FINISHED
        enrolment.last_seen_at = timezone.now()
        minutes = enrolment.project.study.assignment.lease_minutes
        enrolment.held_until = enrolment.last_seen_at + timedelta(minutes=minutes)
        return sql.load(Item, enrolment.held_item_id)


def release(enrolment: Enrolment) -> None:
    with locked(enrolment):
        if enrolment.held_item_id is not None:
            picking.give_back(enrolment, enrolment.held_item_id)
            enrolment.held_item_id = enrolment.held_until = None


def expire_leases() -> None:
    now = timezone.now()
    for enrolment in Enrolment.objects.filter(held_item__isnull=False, held_until__lt=now).select_related(
        "project"
    ):
        with locked(enrolment):
            if enrolment.held_until and enrolment.held_until < now:
                release(enrolment)


# Newcomers from one address may always hold this many leases between them.
ALWAYS_ALLOWED = 5


def crowded_address(enrolment: Enrolment) -> bool:
    """Whether people from this address who have answered nothing hold half of what is left.

    A classroom passes this as soon as its first answers arrive. A script that only joins never does.
    """
    if not enrolment.address:
        return False
    idle = holders(enrolment.project).filter(address=enrolment.address, answered=0).count()
    if idle < ALWAYS_ALLOWED:
        return False
    room = Demand.objects.open_in(enrolment.project_id).values_list(F("wanted") - F("taken"), flat=True)
    return 0 < sum(room[: idle + 1]) <= idle
