"""Celery only wakes a worker. Which job it then runs, and all else about that job, is in the database."""

import logging.config
import os

from celery import Celery, signals
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "aril.settings")

app = Celery("aril")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_ignore_result=True,
    task_default_queue="aril",
    # A request must not wait for a broker that is down. The worker's clock delivers the job again.
    task_publish_retry=False,
    broker_transport_options={"socket_connect_timeout": 1, "socket_timeout": 3, "max_retries": 0},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    # In kilobytes. A process that a large fit has swollen is replaced after it.
    worker_max_memory_per_child=1_000_000,
)


@signals.setup_logging.connect
def keep_our_logging(**_: object) -> None:
    logging.config.dictConfig(settings.LOGGING)


@signals.worker_process_init.connect
def give_way(**_: object) -> None:
    from jobs.worker import lower_priority

    lower_priority()


@app.task(name="jobs.wake")
def wake() -> None:
    from jobs.worker import guarded, run_next_job

    guarded(run_next_job)
