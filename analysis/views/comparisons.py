from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from accounts.forms import posted, showing_refusal
from analysis import runs
from analysis.forms import ComparisonForm
from analysis.specs import Spec
from analysis.views.waiting import page, polled
from crowdstats import StatsError
from projects.access import Can, StaffRequest, project_view
from projects.models import Project

PAGE_SIZE = 25


@project_view(Can.VIEW, post=Can.EXPORT)
def comparisons(request: StaffRequest, project: Project) -> HttpResponse:
    groups = Can.SEE_SURVEY_ANSWERS in request.permissions
    form = ComparisonForm(project, posted(request), groups=groups)
    if form.is_valid() and form.spec:
        with showing_refusal(request):
            return redirect(
                runs.start_comparison(project, form.spec, by=request.user, permissions=request.permissions)
            )
    made = runs.visible(project, request.permissions, runs.Kind.COMPARISON).defer("result")
    made_page = Paginator(made, PAGE_SIZE).get_page(request.GET.get("page"))
    return page(request, "comparisons", form=form, page=made_page, groups=groups)


@project_view(Can.VIEW, post=Can.EXPORT)
def comparison(request: StaffRequest, project: Project, id: int) -> HttpResponse:
    analysis = get_object_or_404(runs.visible(project, request.permissions, runs.Kind.COMPARISON), pk=id)
    if request.method == "POST":
        return run_stored(request, analysis.request) or redirect(analysis)
    if reply := polled(request, analysis):
        return reply
    if not analysis.result:
        return page(request, "comparison", analysis=analysis)
    from analysis.forest import figures, forests
    from crowdstats.comparisons import Comparison

    runs.opened(analysis, by=request.user, permissions=request.permissions)
    results = [Comparison.from_dict(stored) for stored in analysis.result["comparisons"]]
    return page(
        request,
        "comparison",
        analysis=analysis,
        results=results,
        forests=forests(results),
        table=figures(results),
    )


def run_stored(request: StaffRequest, stored: dict[str, Any]) -> HttpResponse | None:
    """Start a plan's or an earlier comparison, or leave a message that says why not."""
    spec = Spec.from_dict(stored)
    with showing_refusal(request):
        try:
            return redirect(
                runs.start_comparison(request.project, spec, by=request.user, permissions=request.permissions)
            )
        except StatsError as error:
            messages.error(request, f"The study has changed since. {error}")
    return None
