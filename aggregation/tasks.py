from typing import Any

from aggregation import adaptive, refits  # noqa: F401 - adaptive declares its own job and chore
from aggregation.counting import count_progress
from jobs.registry import periodic, task
from jobs.running import Run
from projects.models import Project


@task(refits.FIT, title="Work out the results")
def fit(run: Run) -> dict[str, Any]:
    from aggregation.fitting.running import run_fit

    return run_fit(run)


@task(refits.COUNT, title="Count the progress")
def count(run: Run) -> None:
    count_progress(Project.objects.get(jobs=run.job))


@periodic(seconds=2)
def watch_open_projects() -> None:
    refits.queue_what_is_due(Project.objects.filter(status=Project.Status.OPEN))


@periodic(seconds=15)
def watch_other_projects() -> None:
    refits.queue_what_is_due(Project.objects.exclude(status=Project.Status.OPEN))
