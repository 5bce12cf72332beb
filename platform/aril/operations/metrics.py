"""Figures for Prometheus. None names a project or a person."""

import os
import shutil
from collections.abc import Iterator
from functools import cache

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.db.models import Count, Max, Min
from django.utils import timezone
from prometheus_client import CollectorRegistry, Histogram, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from assignment.models import Answer
from jobs.models import Chore, Job
from jobs.registry import CHORES, discover
from projects.models import Project

REQUESTS = Histogram(
    "aril_request_seconds",
    "How long replies took.",
    ["method", "route", "status"],
    buckets=(0.005, 0.02, 0.1, 0.5, 2, 10),
    registry=None,
)


@cache
def _series(method: str, route: str, status: int) -> Histogram:
    return REQUESTS.labels(method, route, status)


def count_request(method: str, route: str, status: int, seconds: float) -> None:
    _series(method, route, status).observe(seconds)


def exposition() -> bytes:
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REQUESTS)
    registry.register(_Site())
    return generate_latest(registry)


class _Site(Collector):
    def collect(self) -> Iterator[Metric]:
        free = shutil.disk_usage(settings.ARIL_HOME).free
        yield GaugeMetricFamily("aril_home_free_bytes", "Free space on the disk of ARIL_HOME.", free)
        try:
            stored = list(_from_database())
        except (DatabaseError, InterfaceError):
            stored = []
        yield GaugeMetricFamily("aril_database_up", "Whether the database answered.", bool(stored))
        yield from stored


def _from_database() -> Iterator[Metric]:
    now = timezone.now()
    # Counting would read millions of rows at each scrape.
    last = Answer.objects.aggregate(last=Max("pk"))["last"] or 0
    yield CounterMetricFamily("aril_answers", "The highest answer id, which rises with each answer.", last)
    projects = GaugeMetricFamily("aril_projects", "Projects in each state.", labels=["status"])
    jobs = GaugeMetricFamily("aril_jobs", "Jobs on record in each state.", labels=["status"])
    for family, rows, states in (
        (projects, Project.objects.filter(deleted_at=None).values_list("status"), Project.Status.values),
        (jobs, Job.objects.values_list("status"), Job.Status.values),
    ):
        counts = {row[0]: row[-1] for row in rows.order_by().annotate(Count("pk"))}
        for state in states:
            family.add_metric([state], counts.get(state, 0))
        yield family
    oldest = Job.objects.filter(status=Job.Status.QUEUED).aggregate(at=Min("created_at"))["at"] or now
    waited = (now - oldest).total_seconds()
    yield GaugeMetricFamily("aril_job_wait_seconds", "The age of the oldest waiting job.", waited)
    discover()
    due = Chore.objects.filter(name__in=CHORES).aggregate(at=Min("due_at"))["at"]
    late = max(0.0, (now - due).total_seconds()) if due else float("inf")
    yield GaugeMetricFamily("aril_worker_lag_seconds", "How overdue the workers' periodic work is.", late)
