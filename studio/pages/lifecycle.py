"""Starting a project, opening and closing it, cloning it and deleting it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import UserRequest, signed_in_view
from accounts.forms import posted, showing_refusal
from accounts.institutions import starts_projects_in
from accounts.models import User
from assignment.links import join_url, shared_link
from projects.access import Can, StaffRequest, project_view
from projects.definition.advice import advise
from projects.lifecycle import GRACE, NEXT, clone_project, delete_project, restore_project, set_status
from projects.models import Project
from projects.participation import take_part
from projects.versions import create_project, free_slug
from studio.editor.controls import in_form_words
from studio.pages.layout import settings_page
from studio.starters import ORDER, starter
from studio.tallies import tally_of

Status = Project.Status

VERBS = {
    Status.OPEN: "Open the study",
    Status.PAUSED: "Pause",
    Status.CLOSED: "Close",
    Status.ARCHIVED: "Archive",
}
MEANINGS = {
    Status.DRAFT: "Nobody can join yet.",
    Status.OPEN: "Anyone with the link can join.",
    Status.PAUSED: "Annotators are asked to come back later. Their work and their places are kept.",
    Status.CLOSED: "No more labels are taken. Results and exports stay.",
    Status.ARCHIVED: "It is out of the way on the home page, and its definition cannot be changed.",
}
# Where in the editor each part of a study is, for the advice on it.
EDITED_IN = {
    "annotation_schemes": "questions",
    "phases": "survey",
    "nutmeg": "survey",
    "assignment": "workload",
}


class NewProjectForm(forms.Form):
    name = forms.CharField(label="Name of the study", max_length=300, help_text="Annotators see it too.")

    def __init__(self, data: Any, user: User, **options: Any) -> None:
        super().__init__(data, **options)
        self.places = {each.slug: each for each in starts_projects_in(user)}
        self.fields["institution"] = forms.TypedChoiceField(
            choices={slug: each.name for slug, each in self.places.items()},
            coerce=self.places.get,
            initial=next(iter(self.places), None),
            widget=forms.Select if len(self.places) > 1 else forms.HiddenInput,
        )


class CloneForm(NewProjectForm):
    with_items = forms.BooleanField(label="Copy the items too", required=False, initial=True)


@signed_in_view
def new(request: UserRequest) -> HttpResponse:
    form = NewProjectForm(posted(request), request.user)
    if not form.places:
        return render(request, "studio/guest.html")
    chosen = request.POST.get("template", "")
    chosen = chosen if chosen in ORDER else ORDER[0]
    if form.is_valid():
        name, institution = form.cleaned_data["name"], form.cleaned_data["institution"]
        with showing_refusal(request):
            study = starter(chosen).named(name)
            project = create_project(study, institution=institution, slug=free_slug(name), by=request.user)
            return redirect("studio:upload", project.slug)
    context = {"form": form, "starters": [starter(key) for key in ORDER], "chosen": chosen}
    return render(request, "studio/new.html", context)


@project_view(Can.MANAGE)
def settings(request: StaffRequest, project: Project) -> HttpResponse:
    if (status := request.POST.get("status")) in Status.values:
        with showing_refusal(request):
            set_status(project, status, by=request.user)
        return redirect(request.path)
    study = project.study
    link = shared_link(project) if project.status == Status.OPEN else None
    moves = [
        (status, "Bring it back" if project.status == Status.ARCHIVED else VERBS[status])
        for status in NEXT[project.status]
        if project.status != Status.DRAFT or status != Status.CLOSED
    ]
    context = {
        "study": study,
        "tally": tally_of(project),
        "meaning": MEANINGS[Status(project.status)],
        "moves": moves,
        "obstacles": take_part("not_ready", project) if project.status == Status.DRAFT else [],
        "advice": [
            (in_form_words(each.message, ()), f"studio:{EDITED_IN.get(str(each.path[0]), 'yaml')}")
            for each in advise(study)
        ],
        "join_url": join_url(link) if link else "",
        "asks_consent": bool(study.pages("consent")),
        "clone": CloneForm(None, request.user, initial={"name": f"{project.name[:290]} (copy)"}),
        "grace": GRACE.days,
    }
    return settings_page(request, "studio/settings.html", context)


@project_view(Can.MANAGE)
@require_POST
def clone(request: StaffRequest, project: Project) -> HttpResponse:
    form = CloneForm(request.POST, request.user)
    if not form.is_valid():
        messages.error(request, "Give the copy a name, in an institution where you may start projects.")
        return redirect("studio:settings", project.slug)
    with showing_refusal(request):
        project = clone_project(project, **form.cleaned_data, by=request.user)
        messages.success(request, "This is the copy. It has none of the people or answers.")
    return redirect("studio:settings", project.slug)


def to_deleted() -> HttpResponse:
    return redirect(reverse("studio:home", query={"show": "deleted"}))


@project_view(Can.ADMINISTER)
@require_POST
def delete(request: StaffRequest, project: Project) -> HttpResponse:
    with showing_refusal(request):
        delete_project(project, confirmation=request.POST.get("confirmation", ""), by=request.user)
        messages.success(request, f"{project} is deleted. You can restore it for {GRACE.days} days.")
        return to_deleted()
    return redirect("studio:settings", project.slug)


@project_view(Can.ADMINISTER, deleted=True)
@require_POST
def restore(request: StaffRequest, project: Project) -> HttpResponse:
    with showing_refusal(request):
        restore_project(project, by=request.user)
        return redirect("studio:settings", project.slug)
    return to_deleted()
