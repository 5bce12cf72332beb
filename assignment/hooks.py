"""What assignment does when a project changes."""

from collections.abc import Iterator

from accounts.models import User
from assignment.links import create_link
from assignment.queue import BATCH
from jobs.queue import enqueue
from jobs.running import run_job
from projects.definition import Study
from projects.models import Project


def definition_changed(project: Project, old: Study) -> None:
    if (old.assignment, old.nutmeg.group_by) == (project.study.assignment, project.study.nutmeg.group_by):
        return
    job = enqueue("assignment.requeue", project_id=project.pk, key=f"requeue:{project.pk}")
    # One batch takes no longer than a page does, so a study of that size need not wait for the worker.
    if not project.items.all()[BATCH:].exists():
        run_job(job.pk)


def not_ready(project: Project) -> Iterator[str]:
    study = project.study
    used = {
        *study.practice_kinds,
        *study.check_spacing,
        *(["calibration"] if study.calibration.enabled else []),
    }
    for kind in sorted(used):
        if not project.items.filter(kind=kind).exists():
            yield f"The study is set to use {kind} items, but has none. Add them, or switch that off."


def status_changed(project: Project, by: User | None) -> None:
    if project.status == Project.Status.OPEN and not project.join_links.exists():
        create_link(project, by=by)
