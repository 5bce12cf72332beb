"""Items after they have been added: whether they still suit the study, and taking them out again."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction
from django.db.models import Max

from accounts.errors import Refusal
from accounts.models import User
from jobs.models import Job
from jobs.queue import enqueue
from jobs.running import run_job
from projects import audit
from projects.definition import Study
from projects.models import Item, Project
from projects.questions import Answer, AnswerError
from projects.versions import lock
from studio.tallies import SMALL


def still_expected(study: Study, item: Item) -> Answer:
    """The item's expected answers, less any that its question has stopped taking."""
    kept = Answer()
    for name, value in (item.expected or {}).items():
        with suppress(AnswerError):
            if (question := study.form.by_name.get(name)) and question.coerce(value, item) == value:
                kept[name] = value
    return kept


def require_rest(project: Project) -> None:
    if project.status == Project.Status.OPEN:
        raise Refusal("Someone may be answering these items now. Pause the study first.")


@transaction.atomic
def delete_items(project: Project, ids: Sequence[int], *, by: User | None) -> None:
    lock(project)
    require_rest(project)
    if project.answers.filter(item__in=ids).exists():
        raise Refusal("An item that has answers cannot be removed.")
    project.items.filter(pk__in=ids).only("pk").delete()
    audit.record("items.removed", project, by=by, items=len(ids))


def remove_unanswered(project: Project, *, by: User | None) -> Job:
    require_rest(project)
    params = project.items.aggregate(up_to=Max("pk", default=0))
    job = enqueue("projects.remove_items", project_id=project.pk, params=params, by=by)
    if not project.items.all()[SMALL:].exists():
        run_job(job.pk)
    return job
