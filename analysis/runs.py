"""Asking for an analysis, and who may see it."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from accounts.errors import Refusal
from accounts.models import User
from analysis.models import Analysis
from analysis.specs import Spec
from jobs.models import Job
from jobs.queue import enqueue
from projects.access import Can
from projects.models import Project
from surveys.access import use_answers

Kind = Analysis.Kind
MOST_WAITING = 10


@transaction.atomic
def start(
    project: Project,
    kind: Kind,
    *,
    by: User | None,
    request: dict[str, Any],
    title: str,
    uses_groups: bool = False,
) -> Analysis:
    """Queue it, or return the same request if that is still waiting."""
    waiting = project.analyses.filter(job__status=Job.Status.QUEUED).select_related("job")
    for other in waiting:
        if (other.kind, other.request, other.uses_groups) == (kind, request, uses_groups):
            return other
    if len(waiting) >= MOST_WAITING:
        raise Refusal(
            f"{MOST_WAITING} analyses are waiting for this project. Try again when one has finished."
        )
    analysis = project.analyses.create(
        kind=kind, requested_by=by, request=request, title=title, uses_groups=uses_groups
    )
    analysis.job = enqueue(f"analysis.{kind}", project_id=project.pk, params={"analysis": analysis.pk}, by=by)
    analysis.save(update_fields=["job"])
    return analysis


def start_comparison(
    project: Project, spec: Spec, *, by: User | None, permissions: Collection[Can]
) -> Analysis:
    spec.measures_in(project.study)
    # Groups' means and everyone's labels together give away who is in which group.
    if uses_groups := spec.between == "group":
        use_answers(project, by=by, what="comparison", permissions=permissions)
    return start(
        project, Kind.COMPARISON, by=by, request=spec.as_dict(), title=spec.title, uses_groups=uses_groups
    )


def start_diagnostics(project: Project, *, by: User | None) -> Analysis:
    return start(project, Kind.DIAGNOSTICS, by=by, request={}, title="Scale diagnostics")


def start_pilot(
    project: Project, pilot: Project, *, by: User | None, system: str = "", pair_by: str = ""
) -> Analysis:
    """The caller has checked that they may view the pilot."""
    request = {"pilot": pilot.slug, "system": system, "pair_by": pair_by}
    return start(project, Kind.PILOT, by=by, request=request, title=f"Variances from {pilot.name}")


def start_report(project: Project, *, by: User | None, permissions: Collection[Can]) -> Analysis:
    """Comparisons between groups go in only for someone who may see them."""
    tried = project.analyses.filter(kind=Kind.COMPARISON, uses_groups=True, answers__isnull=False)
    has_groups = tried.exists() or project.plans.filter(comparison__between="group").exists()
    uses_groups = has_groups and Can.SEE_SURVEY_ANSWERS in permissions
    return start(project, Kind.REPORT, by=by, request={}, title="Study report", uses_groups=uses_groups)


def visible(project: Project, permissions: Collection[Can], kind: str = "") -> QuerySet[Analysis]:
    analyses = project.analyses.select_related("job")
    analyses = analyses.filter(kind=kind) if kind else analyses
    return analyses if Can.SEE_SURVEY_ANSWERS in permissions else analyses.filter(uses_groups=False)


def opened(analysis: Analysis, *, by: User | None, permissions: Collection[Can]) -> Analysis:
    """Call before showing a result, so that each look at groups is audited."""
    if analysis.uses_groups and analysis.result:
        use_answers(
            analysis.project, by=by, what=analysis.kind, permissions=permissions, analysis=analysis.pk
        )
    return analysis
