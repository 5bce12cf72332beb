"""Lists for approving and paying people on a crowd platform. Excluding labels has no bearing on them."""

from collections.abc import Iterator
from decimal import ROUND_CEILING, Decimal

from django.db.models import Q, QuerySet

from assignment.models import Enrolment
from projects.models import Project

CENT = Decimal("0.01")

TIME_COLUMNS = [
    "annotator",
    "session_id",
    "outcome",
    "items",
    "minutes_on_items",
    "minutes_in_study",
    "joined_at",
    "finished_at",
]


def taking_part(project: Project) -> QuerySet[Enrolment]:
    """Everyone who worked here, as opposed to people known only from an import."""
    people = project.enrolments.exclude(status=Enrolment.Status.WITHDRAWN)
    return people.filter(~Q(origin=Enrolment.Origin.IMPORT) | ~Q(stage=Enrolment.Stage.CONSENT)).order_by(
        "pk"
    )


def with_platform_id(project: Project) -> QuerySet[Enrolment]:
    return taking_part(project).filter(origin__in=[Enrolment.Origin.PLATFORM, Enrolment.Origin.IMPORT])


def to_approve(project: Project) -> QuerySet[Enrolment]:
    """Those who earned the completion code."""
    earned = Q(finished_at__isnull=False)
    if project.status in (Project.Status.CLOSED, Project.Status.ARCHIVED):
        earned |= Q(status=Enrolment.Status.ACTIVE, answered__gt=0)
    return with_platform_id(project).filter(earned)


def outcome_of(enrolment: Enrolment) -> str:
    if enrolment.finished_at:
        return "completed"
    return "unfinished" if enrolment.status == Enrolment.Status.ACTIVE else enrolment.status


def time_sheet(project: Project) -> Iterator[list[object]]:
    for person in taking_part(project).iterator():
        left_at = person.last_seen_at or person.created_at
        yield [
            person.external_id,
            person.platform_ids.get("SESSION_ID") or person.platform_ids.get("assignmentId"),
            outcome_of(person),
            person.answered,
            round(person.seconds / 60, 1),
            round((left_at - person.created_at).total_seconds() / 60, 1),
            person.created_at.isoformat(timespec="seconds"),
            person.finished_at and person.finished_at.isoformat(timespec="seconds"),
        ]


def bonuses(
    project: Project,
    *,
    per_item: Decimal = Decimal(0),
    per_hour: Decimal = Decimal(0),
    already_paid: Decimal = Decimal(0),
) -> Iterator[tuple[str, Decimal]]:
    """What each person's work is worth, less the reward that those who completed get anyway, rounded up."""
    rewarded = set(to_approve(project).values_list("external_id", flat=True))
    for annotator, answered, seconds in with_platform_id(project).values_list(
        "external_id", "answered", "seconds"
    ):
        earned = per_item * answered + per_hour * round(seconds) / 3600
        owed = earned - (already_paid if annotator in rewarded else 0)
        if owed > 0:
            yield annotator, owed.quantize(CENT, ROUND_CEILING)
