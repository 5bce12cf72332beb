from typing import Any

from django import template

from analysis.plans import progress_of
from projects.models import Project

register = template.Library()


@register.inclusion_tag("analysis/progress.html")
def plan_progress(project: Project) -> dict[str, Any]:
    """A card with the progress toward the newest plan, or nothing if there is none."""
    plan = project.plans.first()
    return {"progress": plan and progress_of(plan), "linked": True}


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else "over 99%" if share >= 0.995 else f"{share:.0%}"
