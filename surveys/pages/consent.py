"""The consent texts that people agreed to, and what those promise about erasure."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts.forms import posted
from projects.access import Can, StaffRequest, project_view
from projects.models import Project
from surveys.editing import Edit
from surveys.erasing import erase_all_answers
from surveys.models import SurveyState
from surveys.pages.shared import saved

ON_WITHDRAWAL = {
    "remove": "Delete their labels, and reopen those items",
    "anonymise": "Keep their labels, with no link to them",
}


def paragraph(label: str, help_text: str, *, required: bool = True) -> forms.CharField:
    widget = forms.Textarea({"rows": 2, "dir": "auto"})
    return forms.CharField(
        label=label, help_text=help_text, required=required, max_length=10_000, widget=widget
    )


class TemplateForm(forms.Form):
    purpose = paragraph("Purpose", "What the study is for, and who runs it.")
    retention = paragraph("Retention", "How long you keep the labels and the answers.")
    contact = paragraph("Contact", "Whom to ask, or to complain to.")
    sharing = paragraph("Sharing", "Optional. What you will publish or pass on.", required=False)
    legal_basis = paragraph("Approval and legal basis", "Optional. Your ethics approval.", required=False)

    def apply(self, edit: Edit) -> None:
        edit.use_consent_template(self.cleaned_data)


class PromisesForm(forms.Form):
    on_withdrawal = forms.ChoiceField(
        label="When someone withdraws", choices=ON_WITHDRAWAL, widget=forms.RadioSelect
    )
    erase_on = forms.DateField(
        label="Erase all survey answers on",
        help_text="Optional. Once people have been told a date, it can only be brought forward.",
        required=False,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )

    def apply(self, edit: Edit) -> None:
        edit.survey.update(self.cleaned_data)


def erase_now(request: StaffRequest, project: Project) -> None:
    if Can.ADMINISTER not in request.permissions:
        raise PermissionDenied
    if request.POST.get("confirm", "").strip() != project.slug:
        messages.error(request, f"Nothing was erased. To confirm, type {project.slug}.")
        return
    erase_all_answers(project, by=request.user)
    messages.success(request, "All survey answers are erased.")


@project_view(Can.MANAGE)
@require_http_methods(["GET", "HEAD", "POST"])
def consent(request: StaffRequest, project: Project) -> HttpResponse:
    if posted(request, "erase"):
        erase_now(request, project)
        return redirect("surveys:consent", project.slug)
    study = project.study
    written = next((page.template.model_dump() for page in study.pages("consent") if page.template), {})
    template = TemplateForm(posted(request, "template"), initial=written)
    promises = PromisesForm(posted(request, "promises"), initial=dict(study.survey))
    for form in (template, promises):
        if form.is_valid() and saved(request, form.apply, "Saved.", form):
            return redirect("surveys:consent", project.slug)
    context = {
        "project": project,
        "digest": study.consent_digest,
        "texts": project.consent_texts.annotate(agreed=Count("consents")).order_by("-pk")[:50],
        "template": template,
        "promises": promises,
        "state": SurveyState.objects.filter(project=project).first(),
    }
    return render(
        request, "surveys/consent.html", context, status=422 if template.errors or promises.errors else 200
    )
