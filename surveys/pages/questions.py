"""The survey's questions, the library, and the institution's saved surveys."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from accounts.forms import posted, showing_refusal
from projects.access import Can, StaffRequest, project_view
from projects.definition.library import library
from projects.models import Project
from surveys.pages.shared import edited_version, number_in, saved
from surveys.saved import delete_survey, save_survey, saved_for, use_survey


class SaveForm(forms.Form):
    name = forms.CharField(label="Save this study’s survey as", max_length=200)
    with_consent = forms.BooleanField(label="With its consent page", required=False)


def act(request: StaffRequest, project: Project) -> None:
    data, action = request.POST, request.POST.get("action")
    if action == "library":
        if chosen := [name for name in library() if name in data.getlist("library")]:
            saved(request, lambda edit: edit.add_from_library(chosen), "The questions are in the survey.")
        else:
            messages.error(request, "Tick at least one question to add.")
    elif action == "remove":
        saved(request, lambda edit: edit.drop_question(data.get("question", "")), "The question is removed.")
    elif action in ("use", "delete"):
        survey = get_object_or_404(saved_for(project), pk=number_in(data.get("survey"), otherwise=0))
        with showing_refusal(request):
            if action == "use":
                use_survey(project, survey, by=request.user, version=edited_version(request))
            else:
                delete_survey(project, survey, by=request.user)
            messages.success(request, "Its pages are in this study." if action == "use" else "It is deleted.")


@project_view(Can.MANAGE)
@require_http_methods(["GET", "HEAD", "POST"])
def questions(request: StaffRequest, project: Project) -> HttpResponse:
    form = SaveForm(posted(request, "save"))
    if form.is_valid():
        with showing_refusal(request):
            save_survey(project, **form.cleaned_data, by=request.user)
            messages.success(request, "The survey is saved for the institution’s other studies.")
    if request.method == "POST" and not form.errors:
        act(request, project)
        return redirect("surveys:questions", project.slug)
    study = project.study
    context = {
        "project": project,
        "pages": study.pages("prestudy", "poststudy"),
        "has_consent": bool(study.consent_digest),
        "library": {name: entry for name, entry in library().items() if name not in study.part_of},
        "surveys": saved_for(project).order_by("name").defer("pages"),
        "form": form,
    }
    return render(request, "surveys/questions.html", context, status=422 if form.errors else 200)
