"""Claiming a job and running it, the same way under Celery, the local worker and a command."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, IntegrityError, InterfaceError, connection, transaction
from django.db.models import Count, F, Max, Q, QuerySet
from django.utils import timezone

from jobs.faults import cause_of, is_outage
from jobs.models import Job
from jobs.queue import wake_worker
from jobs.recovery import recover_lost_jobs
from jobs.registry import TASKS, discover

LEASE = timedelta(seconds=30)
HEARTBEAT_SECONDS = 5
REPORT_SECONDS = 0.5

log = logging.getLogger(__name__)


class Superseded(Exception):
    """The job was given to another worker, so this one must not save."""


class Run:
    """One attempt at a job."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.params = job.params
        self._reported_at = 0.0

    @property
    def row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, status=Job.Status.RUNNING)

    def renew(self) -> bool:
        return bool(self.row.update(deadline=timezone.now() + LEASE))

    def progress(self, done: int, total: int | None = None, note: str = "") -> None:
        """Cheap enough to call often. Others see it only if it is called outside a transaction."""
        if time.monotonic() - self._reported_at >= REPORT_SECONDS:
            self._reported_at = time.monotonic()
            if not self.row.update(done=done, total=total, note=note):
                raise Superseded

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A transaction that only the job's current attempt can enter."""
        with transaction.atomic():
            if not self.renew():
                raise Superseded
            yield

    def finish(self, status: Job.Status, **outcome: object) -> None:
        self.row.update(status=status, finished_at=timezone.now(), **outcome)
        log.info("%s: %s", self.job, status.value)


def claim(job_id: int) -> Run | None:
    now = timezone.now()
    try:
        with transaction.atomic():
            claimed = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED).update(
                status=Job.Status.RUNNING,
                attempt=F("attempt") + 1,
                started_at=now,
                deadline=now + LEASE,
                error="",
            )
            return Run(Job.objects.get(pk=job_id)) if claimed else None
    except IntegrityError:  # Another job with its key is running.
        return None


def claim_next() -> Run | None:
    """Projects take turns, so that one with many jobs cannot hold up the others."""
    running = Q(status=Job.Status.RUNNING)
    busy_keys = Job.objects.filter(running).exclude(key="").values("key")
    waiting = Job.objects.filter(status=Job.Status.QUEUED).exclude(key__in=busy_keys)
    if not (candidates := list(waiting.order_by("pk").values_list("pk", "project"))):
        return None
    served = Job.objects.filter(project__in=waiting.values("project")).values_list("project")
    turns: dict[int | None, tuple[int, float]] = {
        project: (busy, last.timestamp() if last else 0)
        for project, busy, last in served.annotate(busy=Count("pk", filter=running), last=Max("started_at"))
    }
    candidates.sort(key=lambda candidate: turns.get(candidate[1], (0, 0)))
    return next(filter(None, (claim(job_id) for job_id, _ in candidates)), None)


@contextmanager
def heartbeat(run: Run) -> Iterator[None]:
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError, InterfaceError):
                run.renew()
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def perform(run: Run) -> None:
    discover()
    if (task := TASKS.get(run.job.kind)) is None:
        run.finish(Job.Status.FAILED, error="The worker does not know this kind of job. Upgrade the worker.")
        return
    try:
        with heartbeat(run):
            run.finish(Job.Status.DONE, result=task.work(run))
    except Superseded:
        log.warning("%s was taken over by another worker.", run.job)
    except task.refusals as error:
        run.finish(Job.Status.FAILED, error=str(error))
    except Exception as error:
        log.exception("%s failed.", run.job)
        reason = f"The job stopped ({cause_of(error)}). The worker's log says where."
        if not is_outage(error):
            run.finish(Job.Status.FAILED, error=reason)
            return
        # The lease runs out, and the job is tried again. The reason is shown if no try succeeds.
        connection.close()
        with suppress(DatabaseError, InterfaceError):
            run.row.update(error=reason)


def run_job(job_id: int) -> None:
    """Run the job here, unless someone else has it."""
    if run := claim(job_id):
        perform(run)
        pass_on()


def pass_on() -> None:
    """A job may have been waiting for the key of the one that has just ended."""
    if settings.CELERY_BROKER_URL and Job.objects.filter(status=Job.Status.QUEUED).exists():
        wake_worker()


def wait_for(job: Job) -> Job:
    """For commands: see the job to its end, running it here if no worker has taken it."""
    while True:
        run_job(job.pk)
        job.refresh_from_db()
        if job.finished:
            return job
        recover_lost_jobs()
        time.sleep(0.1)
