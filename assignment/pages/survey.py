"""The survey before the items and the one after, a page at a time."""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import path
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_http_methods

from assignment.flow import Stage, earn_code
from assignment.identity import Annotator
from assignment.pages.access import View, annotator_view, onward
from assignment.pages.edits import left_after_edits, page_changed
from assignment.surveying import Progress, move_on, save_page
from projects.definition import Study
from projects.definition.phases import Phase
from projects.models import Project
from projects.questions import Question
from projects.questions.markup import document
from surveys.pages.shared import number_in
from surveys.questionnaire import form_for


def outdated(request: HttpRequest, project: Project, page: Phase) -> QueryDict | None:
    def questions_of(study: Study) -> list[Question]:
        return [question for own in study.phases if own.name == page.name for question in own.form.questions]

    version = number_in(request.POST.get("version"), otherwise=project.version)
    return left_after_edits(project, version, request.POST, questions_of)


@sensitive_variables()
def survey_page(request: HttpRequest, annotator: Annotator, part: str) -> HttpResponse:
    enrolment, project = annotator.enrolment, annotator.enrolment.project
    blind = not annotator.trusted
    progress = Progress(enrolment, part)
    pages, due = progress.shown(blind=blind), progress.next_page(blind=blind)
    if due is None:
        move_on(enrolment, part)
        return onward(request, enrolment)
    may_go_back = not blind and project.study.allow_phase_back_navigation
    within_reach = pages[: pages.index(due) + 1] if may_go_back else [due]
    named = request.POST.get("page") or request.GET.get("page") or due.name
    page = next((page for page in within_reach if page.name == named), None)
    if page is None:  # A tab that was left open on another page.
        return onward(request, enrolment)
    form = form_for(project, page, seed=enrolment.pk, blind=blind)
    known = {} if blind else progress.answers
    errors: dict[str, str] = {}
    posted = outdated(request, project, page)
    if posted is not None:
        errors = page_changed()
    elif request.method == "POST":
        posted = request.POST
        values, errors = form.clean(posted, page.subject, earlier=known)
        if not errors:
            save_page(enrolment, page, values, blind=blind)
            return onward(request, enrolment)
    # Potato's studies end on a page of text with a link back to the platform, where people leave.
    if part == Stage.POSTSTUDY and not any(later.form.measures for later in pages[pages.index(due) :]):
        earn_code(enrolment)
    number = pages.index(page)
    saved = known if page.name in progress.response.pages else None
    context = {
        "project": project,
        "enrolment": enrolment,
        "page": page,
        "content": document(page.content),
        "number": number + 1,
        "of": len(pages),
        "back": may_go_back and number and f"?{urlencode({'page': pages[number - 1].name})}",
        "questions": form.render(
            page.subject, values=saved, posted=posted, errors=errors, seed=enrolment.pk, earlier=known
        ),
        "has_errors": bool(errors),
    }
    return render(request, "assignment/survey.html", context, status=422 if errors else 200)


def view_of(part: str) -> View:
    @require_http_methods(["GET", "HEAD", "POST"])
    @sensitive_post_parameters()
    @annotator_view(part)
    def survey(request: HttpRequest, annotator: Annotator) -> HttpResponse:
        return survey_page(request, annotator, part)

    return survey


urlpatterns = [
    path("study/<slug:slug>/about-you/", view_of(Stage.PRESTUDY), name="prestudy"),
    path("study/<slug:slug>/last-questions/", view_of(Stage.POSTSTUDY), name="poststudy"),
]
