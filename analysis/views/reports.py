from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from accounts.forms import showing_refusal
from analysis import runs
from analysis.report.files import as_file
from analysis.views.waiting import page, polled
from projects.access import Can, StaffRequest, project_view
from projects.models import Project


@project_view(Can.VIEW, post=Can.EXPORT)
def latest(request: StaffRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        with showing_refusal(request):
            runs.start_report(project, by=request.user, permissions=request.permissions)
        return redirect(request.path)
    analysis = runs.visible(project, request.permissions, runs.Kind.REPORT).first()
    if reply := polled(request, analysis):
        return reply
    return page(
        request,
        "report",
        analysis=analysis and runs.opened(analysis, by=request.user, permissions=request.permissions),
    )


@project_view(Can.EXPORT)
def download(request: StaffRequest, project: Project, id: int, form: str) -> HttpResponse:
    reports = runs.visible(project, request.permissions, runs.Kind.REPORT)
    analysis = get_object_or_404(reports, pk=id, result__isnull=False)
    return as_file(
        runs.opened(analysis, by=request.user, permissions=request.permissions), form, by=request.user
    )
