from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.forms import posted, showing_refusal
from exchange.exporting.catalogue import TABLES
from exchange.exports import ARCHIVE, exports_of, needed_for, request_export
from exchange.forms import ExportForm
from exchange.models import Export
from projects.access import Can, StaffRequest, project_view
from projects.models import Project


@project_view(Can.EXPORT)
def exports(request: StaffRequest, project: Project) -> HttpResponse:
    permissions = request.permissions
    form = ExportForm(posted(request), permissions)
    if form.is_valid() or posted(request, ARCHIVE):
        choice = form.cleaned_data if form.is_bound else {"table": ARCHIVE}
        with showing_refusal(request):
            export = request_export(project, **choice, by=request.user, permissions=permissions)
            return redirect("exchange:export", project.slug, export.pk)
    context = {
        "project": project,
        "form": form,
        "prepared": exports_of(project, request.user, permissions).order_by("-pk"),
        "may_pack": needed_for(ARCHIVE, True) <= permissions,
        "tables": TABLES,
    }
    return render(request, "exchange/exports.html", context)


@project_view(Can.EXPORT)
def one_export(request: StaffRequest, project: Project, id: int) -> HttpResponse:
    export = get_object_or_404(exports_of(project, request.user, request.permissions), pk=id)
    return render(request, "exchange/export.html", {"project": project, "export": export})


@project_view(Can.EXPORT)
def download(request: StaffRequest, project: Project, id: int) -> FileResponse:
    return file_of(get_object_or_404(exports_of(project, request.user, request.permissions), pk=id))


def file_of(export: Export) -> FileResponse:
    if not export.file or not export.file.storage.exists(export.file.name or ""):
        raise Http404
    response = FileResponse(export.file.open("rb"), as_attachment=True, filename=export.name)
    response.block_size = 1 << 18
    return response
