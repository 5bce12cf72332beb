"""Asking for background work."""

import logging
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from accounts.models import User
from jobs.models import Job

REDELIVER_AFTER = timedelta(seconds=15)

log = logging.getLogger(__name__)


def enqueue(
    kind: str,
    *,
    project_id: int | None = None,
    params: dict[str, Any] | None = None,
    by: User | None = None,
    key: str = "",
) -> Job:
    """Queue a job, or return the one with the same key that is already waiting."""
    fields: dict[str, Any] = {
        "kind": kind,
        "project_id": project_id,
        "params": params or {},
        "requested_by": by,
    }
    fields["deadline"] = timezone.now() + REDELIVER_AFTER
    if not key:
        job = Job.objects.create(**fields)
    else:
        try:
            job, _ = Job.objects.get_or_create(key=key, status=Job.Status.QUEUED, defaults=fields)
        except IntegrityError:  # A rival queued it, and a worker has already taken that one.
            return enqueue(kind, project_id=project_id, params=params, by=by, key=key)
    transaction.on_commit(partial(deliver, job.pk))
    return job


def retry(job: Job, *, by: User | None) -> Job:
    return enqueue(job.kind, project_id=job.project_id, params=job.params, by=by, key=job.key)


def deliver(job_id: int) -> None:
    """Wake a Celery worker. A local worker finds the row by itself."""
    if not settings.CELERY_BROKER_URL:
        return
    from kombu.exceptions import OperationalError

    try:
        import_string(settings.JOBS_CELERY_APP).send_task("jobs.run", args=[job_id])
    except OperationalError:
        log.warning("The broker cannot be reached. Job %s will be delivered later.", job_id)
