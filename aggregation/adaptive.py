"""When adaptive overlap looks at the items that have filled."""

from django.utils import timezone

from aggregation.refits import REST, REST_AFTER_FAILURE, key_of
from assignment.adaptive import awaiting_verdict
from jobs.models import Job
from jobs.queue import enqueue
from jobs.registry import periodic, task
from jobs.running import Run
from projects.models import Project

SETTLE = "aggregation.settle"


@task(SETTLE, title="Decide which items need another label")
def settle_items(run: Run) -> None:
    from aggregation.settling import settle

    settle(Project.objects.get(jobs=run.job))


def has_rested(project: Project) -> bool:
    last = project.jobs.filter(kind=SETTLE).order_by("pk").last()
    if last is None or last.finished_at is None:
        return last is None
    took = last.finished_at - (last.started_at or last.finished_at)
    rest = took * REST if last.status == Job.Status.DONE else REST_AFTER_FAILURE
    return timezone.now() >= last.finished_at + rest


@periodic(seconds=2)
def watch_adaptive_projects() -> None:
    for project in Project.objects.filter(status=Project.Status.OPEN, deleted_at=None):
        adaptive = project.study.assignment.adaptive
        if adaptive and has_rested(project) and awaiting_verdict(project).filter(item__holders=None).exists():
            enqueue(SETTLE, project_id=project.pk, key=key_of(SETTLE, project.pk))
