"""The survey before the items and the one after, a page at a time."""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_http_methods

from assignment.flow import Stage
from assignment.identity import Annotator
from assignment.pages.access import View, annotator_view, onward
from assignment.surveying import Progress, move_on, save_page
from projects.questions.markup import document
from surveys.questionnaire import form_for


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
    if request.method == "POST":
        values, errors = form.clean(request.POST, page.subject, earlier=known)
        if not errors:
            save_page(enrolment, page, values, blind=blind)
            return onward(request, enrolment)
    number = pages.index(page)
    posted = request.POST if errors else None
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
