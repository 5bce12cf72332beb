"""Finding jobs that a dead worker or broker has dropped."""

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from jobs.models import Job
from jobs.queue import REDELIVER_AFTER, wake_worker

MOST_ATTEMPTS = 4
# A worker that finishes a job wakes the next, so a long queue needs no more than these.
MOST_WAKINGS = 16


def give_up(row: QuerySet[Job], reason: str) -> None:
    row.update(status=Job.Status.FAILED, error=reason, finished_at=timezone.now())


def requeue(row: QuerySet[Job]) -> None:
    try:
        with transaction.atomic():
            row.update(status=Job.Status.QUEUED, deadline=timezone.now())
    except IntegrityError:
        give_up(row, "Its worker stopped. A newer job does the same work.")


def recover_lost_jobs() -> None:
    lost = Job.objects.filter(status=Job.Status.RUNNING, deadline__lt=timezone.now())
    for job in lost:
        if job.attempt < MOST_ATTEMPTS:
            requeue(lost.filter(pk=job.pk))
        else:
            reason = f"Its worker stopped {job.attempt} times. Check the worker's memory, disk and log."
            give_up(lost.filter(pk=job.pk), job.error or reason)


def redeliver_waiting_jobs() -> None:
    overdue = Job.objects.filter(status=Job.Status.QUEUED, deadline__lte=timezone.now())
    for _ in range(min(overdue.update(deadline=timezone.now() + REDELIVER_AFTER), MOST_WAKINGS)):
        wake_worker()
