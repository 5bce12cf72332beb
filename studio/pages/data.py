"""Browsing a project's items, answers and jobs."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.forms import chosen, showing_refusal
from accounts.paging import page_by_id
from assignment.models import Answer
from projects.access import Can, StaffRequest, project_view
from projects.media import display_of
from projects.models import Item, Project
from projects.work import may_read, retry_job, title_of
from studio.browsing import find_answers, find_items, in_words
from studio.items import delete_items, still_expected

KINDS = {"": "Real items"} | {kind.value: kind.label for kind in Item.Kind if kind != Item.Kind.DATA}


def either(anything: str, yes: str, no: str, label: str) -> forms.Field:
    choices = {"": anything, "yes": yes, "no": no}
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce="yes".__eq__, empty_value=None, required=False
    )


class ItemFilter(forms.Form):
    q = forms.CharField(label="Text or id", required=False, widget=forms.SearchInput)
    kind = forms.ChoiceField(choices=KINDS, required=False)
    answered = either("Any", "Has answers", "Has none", "Answers")


class AnswerFilter(forms.Form):
    q = forms.CharField(label="Item’s text", required=False, widget=forms.SearchInput)
    item = forms.CharField(label="Item id", required=False, widget=forms.TextInput({"size": 8}))
    annotator = forms.CharField(label="Annotator id", required=False, widget=forms.TextInput({"size": 10}))
    question = forms.ChoiceField(required=False)
    value = forms.CharField(label="Answer", required=False, widget=forms.TextInput({"size": 8}))
    state = forms.ChoiceField(choices=[("", "Any"), *Answer.State.choices], required=False)
    excluded = either("Any", "Excluded", "Not excluded", "Use")


@project_view(Can.VIEW)
def items(request: StaffRequest, project: Project) -> HttpResponse:
    form = ItemFilter(request.GET)
    form.is_valid()
    page = page_by_id(request, find_items(project, **form.cleaned_data).defer("data"))
    return render(request, "studio/items.html", {"project": project, "form": form, **page})


@project_view(Can.VIEW, post=Can.MANAGE)
def item(request: StaffRequest, project: Project, id: int) -> HttpResponse:
    found = get_object_or_404(project.items, pk=id)
    if request.method == "POST":
        with showing_refusal(request):
            delete_items(project, [found.pk], by=request.user)
            messages.success(request, "The item is removed.")
            return redirect("studio:items", project.slug)
    page = page_by_id(request, found.answers.select_related("enrolment").prefetch_related("revisions"))
    for answer in page["rows"]:
        answer.words = in_words(project, answer.values)
        answer.earlier = [in_words(project, revision.values) for revision in answer.revisions.all()]
    context = {
        "project": project,
        "item": found,
        "shown": display_of(project).render(found, alone=True),
        "fields": list(found.data.items()),
        "expected": in_words(project, still_expected(project.study, found)),
    }
    return render(request, "studio/item.html", context | page)


@project_view(Can.VIEW)
def answers(request: StaffRequest, project: Project) -> HttpResponse:
    form = AnswerFilter(request.GET)
    names = [
        (question.name, question.name[:30]) for question in project.study.questions if question.measures()
    ]
    form.fields["question"] = forms.ChoiceField(choices=[("", "Any"), *names], required=False)
    form.is_valid()
    found = find_answers(project, **form.cleaned_data).defer("item__data")
    page = page_by_id(request, found, newest_first=True)
    for answer in page["rows"]:
        answer.words = in_words(project, answer.values)
    return render(request, "studio/answers.html", {"project": project, "form": form, **page})


@project_view(Can.VIEW, post=Can.MANAGE)
def jobs(request: StaffRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        with showing_refusal(request):
            retry_job(chosen(project.jobs.all(), request), by=request.user, permissions=request.permissions)
        return redirect(request.path)
    page = page_by_id(request, project.jobs.select_related("requested_by").defer("result"), newest_first=True)
    for job in page["rows"]:
        job.title, job.readable = title_of(job), may_read(job, request.user, request.permissions)
    busy = any(not job.finished for job in page["rows"])
    return render(request, "studio/jobs.html", {"project": project, "busy": busy, **page})
