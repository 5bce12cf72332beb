"""Claiming a job and running it, the same way under Celery, the local worker and a command."""

import logging
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import DatabaseError, IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from jobs.models import Job
from jobs.queue import deliver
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


def claim(job_id: int) -> Run | None:
    now = timezone.now()
    try:
        with transaction.atomic():
            claimed = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED).update(
                status=Job.Status.RUNNING, attempt=F("attempt") + 1, started_at=now, deadline=now + LEASE
            )
            return Run(Job.objects.get(pk=job_id)) if claimed else None
    except IntegrityError:  # Another job with its key is running.
        return None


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


def log_fault(what: object, error: BaseException) -> None:
    # An error's message may quote someone's answers, so only its type and place are kept.
    log.error(
        "%s failed: %s\n%s", what, type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
    )


def perform(run: Run) -> None:
    discover()
    task = TASKS[run.job.kind]
    try:
        with heartbeat(run):
            run.finish(Job.Status.DONE, result=task.work(run))
    except Superseded:
        log.warning("%s was taken over by another worker.", run.job)
    except task.refusals as error:
        run.finish(Job.Status.FAILED, error=str(error))
    except (OperationalError, InterfaceError) as error:
        # The database is away or full. The lease runs out, and the job is tried again.
        log_fault(run.job, error)
        connection.close()
    except Exception as error:  # noqa: BLE001 - a worker outlives any one job
        log_fault(run.job, error)
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        run.finish(Job.Status.FAILED, error=f"The job stopped ({cause}). The worker's log says where.")


def run_job(job_id: int) -> None:
    """Run the job unless someone else has. Delivering it twice is harmless."""
    if run := claim(job_id):
        perform(run)
        if run.job.key:
            for waiting in Job.objects.filter(key=run.job.key, status=Job.Status.QUEUED):
                deliver(waiting.pk)


def wait_for(job: Job) -> Job:
    """For commands: see the job to its end, running it here if no worker has taken it."""
    while True:
        run_job(job.pk)
        job.refresh_from_db()
        if job.finished:
            return job
        recover_lost_jobs()
        time.sleep(0.1)
