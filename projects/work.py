"""A project's background jobs, as its staff see them."""

from accounts.errors import Refusal
from accounts.models import User
from jobs.models import Job
from jobs.queue import retry
from jobs.registry import TASKS, discover
from projects.access import Can


def title_of(job: Job) -> str:
    discover()
    return TASKS[job.kind].title if job.kind in TASKS else job.kind


def may_read(job: Job, user: User, permissions: frozenset[Can]) -> bool:
    """A job's result or error may quote a file of survey answers that someone else brought or asked for."""
    return job.requested_by_id in (None, user.pk) or Can.SEE_SURVEY_ANSWERS in permissions


def retry_job(job: Job, *, by: User, permissions: frozenset[Can]) -> Job:
    if job.status != Job.Status.FAILED:
        raise Refusal("Only a job that failed can be run again.")
    if not may_read(job, by, permissions):
        raise Refusal("Only whoever started this job, or an owner, can run it again.")
    return retry(job, by=by)
