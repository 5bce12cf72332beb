"""The first step: bringing a file of items, and saying which column is which."""

from itertools import islice
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.forms import showing_refusal
from exchange import uploads
from exchange.importing.item_files import item_rows, open_items
from exchange.importing.work import ImportOptions
from exchange.imports import REFUSALS
from exchange.models import Import
from exchange.pages.wording import for_a_page
from exchange.previews import preview
from projects.access import Can, StaffRequest, project_view
from projects.definition.items import MEDIA_TYPES
from projects.models import Item, Project
from projects.versions import update_definition
from studio.editor.mapping import MappingForm, guess, wanted
from studio.editor.previews import draw_item
from studio.items import remove_unanswered
from studio.pages.layout import settings_page
from studio.tallies import tally_of


@project_view(Can.MANAGE)
def upload(request: StaffRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        with showing_refusal(request):
            if request.POST.get("action") == "clear":
                remove_unanswered(project, by=request.user)
            elif file := request.FILES.get("file"):
                record = uploads.receive(project, Import.Kind.ITEMS, file, by=request.user)
                return redirect("studio:columns", project.slug, record.pk)
            else:
                messages.error(request, "Choose a file first.")
        return redirect(request.path)
    study = project.study
    context = {
        "tally": tally_of(project),
        "first": project.items.filter(kind=Item.Kind.DATA).order_by("pk").defer("data")[:3],
        "fields": wanted(study),
        "needs_media": any(field.type in MEDIA_TYPES for field in study.instance_display.fields),
    }
    return settings_page(request, "studio/upload.html", context)


def first_item(record: Import, form: MappingForm) -> dict[str, Any]:
    """The annotator's page for the file's first row, or what keeps it from being drawn."""
    options, study = form.options, form.fitted()
    try:
        with (
            uploads.opened(record) as given,
            open_items(given, study, options) as table,
        ):
            rows = list(islice(item_rows(study, table, options), 1))
    except REFUSALS as error:
        return {"problem": for_a_page(str(error))}
    if not rows:
        return {"problem": "The file holds no items."}
    return {"html": draw_item(record.project, study, rows[0].item, study.form)}


@project_view(Can.MANAGE)
def columns(request: StaffRequest, project: Project, id: int) -> HttpResponse:
    record = get_object_or_404(uploads.imports_of(project, request.user), pk=id, kind=Import.Kind.ITEMS)
    if record.status in ("running", "done"):
        lines = [for_a_page(line) for line in (record.report or {}).get("lines", ())]
        return settings_page(request, "studio/importing.html", {"record": record, "lines": lines})
    action, study = request.POST.get("do"), project.study
    if action == "discard":
        uploads.discard_uploads(Import.objects.filter(pk=record.pk))
        return redirect("studio:upload", project.slug)
    reading = {key: request.POST.get(key, "")[:100] for key in ("sheet", "encoding")}
    file = preview(record, ImportOptions(sheet=reading["sheet"], encoding=reading["encoding"]))
    if not (file.columns or file.error):  # Too large to look into within a request.
        return redirect(record)
    shown = {"shown_as": next((field.type for field in study.instance_display.fields), "text")}
    matched = request.POST if "id" in request.POST else guess(study, file) | shown | reading
    form = MappingForm(matched, study, may_change_display=not project.items.exists())
    form.offer(file.columns, file.format)
    context = {"record": record, "form": form, "file": file} | first_item(record, form)
    if action == "start" and "problem" not in context:
        with showing_refusal(request):
            update_definition(project, form.fitted(), by=request.user, expected_version=project.version)
            uploads.start(record, form.options, by=request.user)
        return redirect(request.path)
    if action == "preview":
        return render(request, "studio/previews/mapped.html", context)
    if request.method != "POST" and record.failure:
        context["failure"] = for_a_page(record.failure)
    return settings_page(request, "studio/columns.html", context)
