"""Celery delivers the number of a job. All else about the job is in its row."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "aril.settings")

app = Celery("aril")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_ignore_result=True,
    # A request must not wait for a broker that is down. The worker's clock delivers the job again.
    task_publish_retry=False,
    broker_transport_options={"socket_connect_timeout": 1, "max_retries": 0},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
)


@app.task(name="jobs.run")
def run(job_id: int) -> None:
    from jobs.running import run_job

    run_job(job_id)
