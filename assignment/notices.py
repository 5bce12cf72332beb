"""What a person is told above their next item. It stays until they leave a page that showed it."""

from typing import Any

from assignment.locking import locked
from assignment.models import Enrolment

Notice = dict[str, Any]


def waiting(enrolment: Enrolment) -> list[Notice]:
    return list(enrolment.checks.get("notices", ()))


def add(enrolment: Enrolment, kind: str, **details: object) -> None:
    """`kind` names a case in templates/assignment/notice.html."""
    with locked(enrolment):
        enrolment.checks["notices"] = [*waiting(enrolment), {"kind": kind, **details}]


def leave(enrolment: Enrolment, text: str) -> None:
    """A message from the research team."""
    add(enrolment, "message", text=text)


def dismiss(enrolment: Enrolment, shown: int) -> None:
    if shown:
        with locked(enrolment):
            enrolment.checks["notices"] = waiting(enrolment)[shown:]
