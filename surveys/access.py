"""The one door to a person's survey answers, and to anything from which they can be worked out."""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied

from accounts.models import User
from projects import audit
from projects.access import Can, permissions_of
from projects.models import Project

VIEWED = "survey_answers.viewed"


def may_see_answers(
    project: Project, *, by: User | None, what: str, permissions: Collection[Can] | None = None, **ids: object
) -> bool:
    """Whether they may. A yes is audited, so ask only when about to show something.

    `by` is None for a command, whose user can read the database anyway. `what` and `ids` go in the audit log:
    name the page or file and row ids, never an answer or a group.
    """
    if by is not None:
        held = permissions_of(by, project) if permissions is None else permissions
        if Can.SEE_SURVEY_ANSWERS not in held:
            return False
    audit.record(VIEWED, project, by=by, what=what, **ids)
    return True


def use_answers(
    project: Project, *, by: User | None, what: str, permissions: Collection[Can] | None = None, **ids: object
) -> None:
    if not may_see_answers(project, by=by, what=what, permissions=permissions, **ids):
        raise PermissionDenied("Seeing survey answers needs its own permission. Ask an owner of the project.")
