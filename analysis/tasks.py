"""Each kind of analysis as a job. The statistics are imported only where a job runs."""

from collections.abc import Callable
from typing import Any

from django.utils import timezone

from accounts.errors import Refusal
from analysis.models import Analysis
from crowdstats import StatsError
from jobs.registry import task
from jobs.running import Run

Kind = Analysis.Kind
# Every comparison is kept: how many were tried is part of what they mean.
KEPT = {Kind.DIAGNOSTICS: 1, Kind.PILOT: 10, Kind.REPORT: 5}


def perform(run: Run, work: Callable[[Analysis], dict[str, Any]]) -> dict[str, int]:
    """`work` returns the fields to store."""
    row = Analysis.objects.filter(pk=run.params["analysis"])
    if analysis := row.select_related("project").first():
        try:
            outcome = work(analysis) | {"refusal": ""}
        except (StatsError, Refusal) as error:
            outcome = {"refusal": str(error)}
        with run.saving():
            row.update(job=run.job, finished_at=timezone.now(), **outcome)
            if kept := KEPT.get(Kind(analysis.kind)):
                earlier = analysis.project.analyses.filter(kind=analysis.kind, pk__lte=analysis.pk)
                earlier.filter(pk__in=list(earlier.values_list("pk", flat=True)[kept:])).delete()
    return {"analysis": run.params["analysis"]}


@task("analysis.comparison", title="Comparison")
def comparison(run: Run) -> dict[str, int]:
    from analysis.comparing import run_comparison

    return perform(run, run_comparison)


@task("analysis.diagnostics", title="Scale diagnostics")
def diagnostics(run: Run) -> dict[str, int]:
    from analysis.diagnosing import run_diagnostics

    return perform(run, run_diagnostics)


@task("analysis.pilot", title="Variances from a pilot")
def pilot(run: Run) -> dict[str, int]:
    from analysis.pilots import run_pilot

    return perform(run, run_pilot)


@task("analysis.report", title="Study report")
def report(run: Run) -> dict[str, int]:
    from analysis.report.building import run_report

    return perform(run, run_report)
