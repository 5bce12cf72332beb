from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.contrib.auth.password_validation import validate_password
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from accounts.errors import Refusal
from accounts.models import Membership
from accounts.paging import as_id
from accounts.rules import Can

M = TypeVar("M", bound=Model)

INSTITUTION_ROLES = {
    Membership.Role.MEMBER.value: "Member: starts projects",
    Membership.Role.ADMIN.value: "Admin: manages members and every project",
    Membership.Role.GUEST.value: "Guest: only the projects they are added to",
}
SCOPES = {
    Can.EXPORT.value: "Export answers and results",
    Can.MODERATE.value: "Moderate annotators",
    Can.MANAGE.value: "Create and manage projects",
    Can.SEE_SURVEY_ANSWERS.value: "See individual survey answers",
    Can.ADMINISTER.value: "Administer members, institutions and deletion",
}


@contextmanager
def showing_refusal(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        for reason in refusal.reasons:
            messages.error(request, reason)


def posted(request: HttpRequest, action: str = "") -> Any:
    """A form's data, if this request is a POST of it. Forms that share a page differ in their `action`."""
    return request.POST if request.method == "POST" and request.POST.get("action", "") == action else None


class NameForm(forms.Form):
    name = forms.CharField(
        label="Your name", max_length=200, widget=forms.TextInput({"autocomplete": "name"})
    )


class NewAccountForm(NameForm):
    password = forms.CharField(
        label="Choose a password",
        help_text="At least 10 characters.",
        strip=False,
        max_length=500,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class FirstAdminForm(NewAccountForm):
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "username"}))
    institution = forms.CharField(label="Your institution or lab", max_length=200)

    field_order = ["name", "email", "password", "institution"]


class InviteForm(forms.Form):
    email = forms.EmailField(max_length=254)
    role = forms.ChoiceField(choices=INSTITUTION_ROLES)


class RenameForm(forms.Form):
    name = forms.CharField(max_length=200)


class InstitutionForm(RenameForm):
    slug = forms.SlugField(
        label="Short name",
        max_length=50,
        required=False,
        help_text="For addresses. Leave it empty to use the name.",
    )
    admin = forms.EmailField(label="Email of its first admin", max_length=254)


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100)
    scopes = forms.MultipleChoiceField(
        label="Besides reading, it may",
        choices=SCOPES,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="A token never does more than your own role allows.",
    )
    days = forms.TypedChoiceField(
        label="Expires",
        choices={"7": "In a week", "90": "In 90 days", "365": "In a year", "0": "Never"},
        coerce=int,
        initial="90",
    )


class AuditFilter(forms.Form):
    project = forms.CharField(label="Project address", required=False)
    action = forms.CharField(required=False, widget=forms.TextInput({"placeholder": "role, export, survey…"}))
    actor = forms.CharField(label="Person’s email", required=False)


def chosen(rows: QuerySet[M], request: HttpRequest) -> M:
    """The row that the form names in `id`. A foreign id and a missing one look the same."""
    return get_object_or_404(rows, pk=as_id(request.POST.get("id", "")))
