"""The worker's loop: periodic chores always, and the jobs themselves when there is no Celery."""

import os
import sys
import threading
import time
from collections.abc import Callable

from django.db import connection
from django.utils import timezone

from jobs.models import Chore, Job
from jobs.recovery import requeue
from jobs.registry import CHORES, discover
from jobs.running import Run, claim, log_fault, perform

POLL_SECONDS = 0.25
JOB_NICENESS = 10


def guarded(routine: Callable[[], object]) -> None:
    try:
        routine()
    except Exception as error:  # noqa: BLE001 - one failing chore must not stop the others
        log_fault(routine.__name__, error)
        connection.close()


def run_due_chores() -> None:
    due_at = dict(Chore.objects.values_list("name", "due_at"))
    for name, (routine, interval) in CHORES.items():
        if name not in due_at:
            due_at[name] = Chore.objects.get_or_create(name=name)[0].due_at
        now = timezone.now()
        if due_at[name] <= now and Chore.objects.filter(name=name, due_at__lte=now).update(
            due_at=now + interval
        ):
            guarded(routine)


def perform_in_thread(run: Run) -> None:
    if sys.platform == "linux":  # There a thread has its own priority, so annotators can come first.
        os.nice(JOB_NICENESS)
    try:
        perform(run)
    finally:
        connection.close()


class Worker:
    def __init__(self, slots: int) -> None:
        discover()
        self.slots = slots
        self.running: dict[threading.Thread, Run] = {}
        self.polled_at = 0.0

    def step(self) -> None:
        if time.monotonic() - self.polled_at >= POLL_SECONDS:
            self.polled_at = time.monotonic()
            guarded(run_due_chores)
            guarded(self.start_jobs)

    def start_jobs(self) -> None:
        self.running = {thread: run for thread, run in self.running.items() if thread.is_alive()}
        if len(self.running) >= self.slots:
            return
        busy_keys = Job.objects.filter(status=Job.Status.RUNNING).exclude(key="").values("key")
        waiting = list(Job.objects.filter(status=Job.Status.QUEUED).exclude(key__in=busy_keys).order_by("pk"))
        while waiting and len(self.running) < self.slots:
            # A project that has nothing running goes first, so that a large one cannot starve the others.
            busy_projects = {run.job.project_id for run in self.running.values()}
            job = next((job for job in waiting if job.project_id not in busy_projects), waiting[0])
            waiting.remove(job)
            if run := claim(job.pk):
                thread = threading.Thread(target=perform_in_thread, args=[run], daemon=True)
                self.running[thread] = run
                thread.start()

    def hand_back(self) -> None:
        """On the way out, let the next worker start the unfinished jobs at once."""
        for run in self.running.values():
            requeue(run.row)
