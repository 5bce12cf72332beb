"""A person's own earlier answers, newest first."""

from assignment.models import Answer, Enrolment
from projects.models import Item

Kind = Item.Kind


def answer_before(enrolment: Enrolment, back: int) -> Answer | None:
    """The answer given `back` items ago in this stage. Checks count too: a gap would give them away."""
    calibrating = enrolment.stage == Enrolment.Stage.CALIBRATION
    kinds = [Kind.CALIBRATION] if calibrating else [Kind.DATA, Kind.GOLD, Kind.ATTENTION]
    answers = enrolment.answers.given().filter(kind__in=kinds).order_by("-id")
    found = list(answers.values_list("id", flat=True)[back - 1 : back])
    return Answer.objects.select_related("item").get(pk=found[0]) if found else None
