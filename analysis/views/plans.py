from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from accounts.forms import showing_refusal
from analysis.descriptions import plan_facts
from analysis.plans import apply_plan, is_applied, progress_of
from analysis.views.comparisons import run_stored
from analysis.views.waiting import page
from projects.access import Can, StaffRequest, project_view
from projects.models import Project


@project_view(Can.VIEW)
def plans(request: StaffRequest, project: Project) -> HttpResponse:
    return page(request, "plans", plans=project.plans.select_related("author"))


@project_view(Can.VIEW, post=Can.MANAGE)
def plan(request: StaffRequest, project: Project, id: int) -> HttpResponse:
    plan = get_object_or_404(project.plans.select_related("author"), pk=id)
    if request.method == "POST":
        with showing_refusal(request):
            apply_plan(plan, by=request.user)
            messages.success(request, "The study now follows this plan.")
        return redirect(plan)
    return page(
        request,
        "plan",
        plan=plan,
        facts=plan_facts(plan),
        progress=progress_of(plan),
        applied=is_applied(plan, project.study),
        superseded=project.plans.filter(pk__gt=plan.pk).exists(),
    )


@project_view(Can.EXPORT)
@require_POST
def run_planned(request: StaffRequest, project: Project, id: int) -> HttpResponse:
    plan = get_object_or_404(project.plans, pk=id, comparison__isnull=False)
    return run_stored(request, plan.comparison or {}) or redirect(plan)
