"""The guidelines, read once before the items and kept one key away afterwards."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.views.decorators.http import require_http_methods

from assignment.flow import Stage, advance
from assignment.identity import Annotator
from assignment.pages.access import annotator_view, onward
from projects.definition import Study
from projects.media import display_of
from projects.models import Project


def guidelines_of(project: Project, unsaved: Study | None = None) -> list[SafeString]:
    study, document = unsaved or project.study, display_of(project, unsaved).document
    parts = [document(text) for text in (study.annotation_task_description, study.annotation_instructions)]
    for page in study.pages("instructions"):
        parts += [format_html("<h2>{}</h2>", page.header)] if page.header else []
        parts += [document(page.content), *(question.heading for question in page.annotation_schemes)]
    # The page has its own main heading.
    return [SafeString(part.replace("<h1", "<h2").replace("</h1", "</h2")) for part in parts if part]


@require_http_methods(["GET", "HEAD", "POST"])
@annotator_view(Stage.INSTRUCTIONS)
def instructions(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    enrolment, project = annotator.enrolment, annotator.enrolment.project
    if request.method == "POST":
        advance(enrolment, Stage.INSTRUCTIONS)
        return onward(request, enrolment)
    context = {"project": project, "enrolment": enrolment, "guidelines": guidelines_of(project)}
    return render(request, "assignment/instructions.html", context)


urlpatterns = [path("study/<slug:slug>/instructions/", instructions, name="instructions")]
