from datetime import datetime
from typing import Any

from accounts.errors import Refusal
from accounts.models import User
from jobs.models import Job
from jobs.queue import enqueue
from jobs.registry import task
from jobs.running import Run
from projects.models import Project

PREVIEW = "moderation.preview"


def preview_params(people: list[int], since: datetime | None) -> dict[str, Any]:
    return {"people": sorted(set(people)), "since": since and since.isoformat()}


def request_preview(project: Project, people: list[int], since: datetime | None, *, by: User | None) -> Job:
    params = preview_params(people, since)
    if project.enrolments.filter(pk__in=people).count() < len(set(people)):
        raise Refusal("One of these annotators is not in this project.")
    unfinished = project.jobs.filter(kind=PREVIEW, status__in=[Job.Status.QUEUED, Job.Status.RUNNING])
    same = next((job for job in unfinished if job.params == params), None)
    return same or enqueue(PREVIEW, project_id=project.pk, params=params, by=by)


@task(PREVIEW, title="Preview an exclusion")
def preview(run: Run) -> dict[str, Any]:
    from moderation.preview import preview_exclusion

    since = run.params["since"] and datetime.fromisoformat(run.params["since"])
    return preview_exclusion(Project.objects.get(jobs=run.job), run.params["people"], since)
