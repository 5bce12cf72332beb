from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.cache import patch_vary_headers

from accounts.forms import posted, showing_refusal
from analysis import runs
from analysis.descriptions import DESIGNS
from analysis.forms import ComparisonForm, PilotForm, RecordForm
from analysis.plans import apply_plan, record_plan
from analysis.views.waiting import page, polled
from projects.access import Can, StaffRequest, project_view, projects_of
from projects.menus import Link
from projects.models import Project

if TYPE_CHECKING:
    from analysis.planner_form import PlannerForm


@project_view(Can.VIEW, post=Can.MANAGE)
def planner(request: StaffRequest, project: Project) -> HttpResponse:
    from analysis.planner_form import PlannerForm

    data = posted(request)
    form = PlannerForm(project, QueryDict(data.get("inputs", "")) if data else request.GET)
    if request.headers.get("HX-Request"):
        response = page(request, "planner_answer", **_answer(form))
        patch_vary_headers(response, ["HX-Request"])
        return response
    record, test = RecordForm(data), ComparisonForm(project, data, groups=True, optional=True)
    if data and form.is_valid() and form.advice and record.is_valid() and test.is_valid():
        with showing_refusal(request):
            plan = record_plan(
                project, form.advice, by=request.user, comparison=test.spec, **record.cleaned_data
            )
            messages.success(request, "The plan is recorded.")
            if "apply" in data:
                with showing_refusal(request):
                    apply_plan(plan, by=request.user)
            return redirect(plan)
    designs = [
        Link(name, f"{request.path}?kind={kind}", kind == form.data["kind"]) for kind, name in DESIGNS.items()
    ]
    return page(request, "planner", designs=designs, record=record, test=test, **_answer(form))


def _answer(form: "PlannerForm") -> dict[str, Any]:
    from analysis.planning import budget_charts, overlap_rows

    if not form.is_valid() or form.advice is None:
        return {"form": form}
    advice = form.advice
    return {"form": form, "advice": advice, "charts": budget_charts(advice), "overlaps": overlap_rows(advice)}


@project_view(Can.VIEW, post=Can.EXPORT)
def pilots(request: StaffRequest, project: Project) -> HttpResponse:
    form = PilotForm(projects_of(request.user).filter(deleted_at=None).order_by("name"), posted(request))
    if form.is_valid():
        with showing_refusal(request):
            return redirect(runs.start_pilot(project, by=request.user, **form.cleaned_data))
    earlier = runs.visible(project, request.permissions, runs.Kind.PILOT).defer("result")
    return page(request, "pilots", form=form, earlier=earlier)


@project_view(Can.VIEW)
def pilot(request: StaffRequest, project: Project, id: int) -> HttpResponse:
    analysis = get_object_or_404(runs.visible(project, request.permissions, runs.Kind.PILOT), pk=id)
    start = reverse("analysis:planner", args=[project.slug])
    estimates = [
        estimate | {"url": f"{start}?{urlencode(estimate['inputs'])}"}
        for estimate in (analysis.result or {}).get("estimates", ())
    ]
    return polled(request, analysis) or page(request, "pilot", analysis=analysis, estimates=estimates)
