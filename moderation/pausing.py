"""Pausing without a moderator, for studies that ask for it, and the paused person's reply."""

from collections.abc import Iterable
from contextlib import suppress

from accounts.errors import Refusal
from aggregation.models import Standing
from assignment.locking import locked
from assignment.models import Enrolment
from crowdstats.conduct.stopping import is_overwhelming
from moderation.actions import act
from moderation.models import Action, Case
from moderation.queueing import is_news, settle
from projects.models import Project

MOST_REPLIES = 20


def pause_automatically(project: Project, standings: Iterable[Standing]) -> None:
    spam = (one for one in standings if one.verdict == Standing.Verdict.SPAM)
    sure = {one.enrolment_id for one in spam if is_overwhelming(one.evidence, one.n)}
    working = project.cases.filter(state=Case.State.QUEUED, enrolment__status=Enrolment.Status.ACTIVE)
    for case in working.exclude(enrolment__stage=Enrolment.Stage.DONE).select_related("enrolment"):
        person = case.enrolment
        if person.pk not in sure or person.origin == Enrolment.Origin.IMPORT:
            continue
        # A moderator who let someone go on is not overruled by the evidence that they had already seen.
        earlier = person.actions.filter(kind=Action.Kind.PAUSE).order_by("pk").last()
        if earlier is None or is_news(case.reasons, person.answered, earlier):
            why = " ".join(found["text"] for found in case.reasons if found["flags"])[:1000]
            with suppress(Refusal):  # They have just been paused, or have withdrawn.
                act(project, Action.Kind.PAUSE, [person.pk], by=None, reason=why, automatic=True)


def reply(person: Enrolment, text: str) -> bool:
    """It puts their case back in the queue. False if they have written too often."""
    with locked(person):
        if person.replies.filter(text=text).exists():
            return True
        if person.replies.count() >= MOST_REPLIES:
            return False
        person.replies.create(text=text)
        Case.objects.get_or_create(enrolment=person, defaults={"project_id": person.project_id})
        settle([person.pk])
    return True
