"""An operator's list of institutions, and an admin's pages of members and the audit log."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts import institutions, invitations
from accounts.access import UserRequest, institution_view, operator_view, signed_in_view
from accounts.audit import events_of
from accounts.forms import (
    INSTITUTION_ROLES,
    AuditFilter,
    InstitutionForm,
    InviteForm,
    RenameForm,
    chosen,
    posted,
    showing_refusal,
)
from accounts.models import Institution, Membership
from accounts.paging import page_by_id


@signed_in_view
def mine(request: UserRequest) -> HttpResponse:
    memberships = list(request.user.memberships.select_related("institution").order_by("institution__name"))
    if [membership.role for membership in memberships] == [Membership.Role.ADMIN]:
        return redirect("members", memberships[0].institution.slug)
    return render(request, "accounts/institutions.html", {"memberships": memberships})


@operator_view
@never_cache
def site(request: UserRequest) -> HttpResponse:
    form, sent = InstitutionForm(posted(request)), None
    with showing_refusal(request):
        if form.is_valid():
            given = form.cleaned_data
            made = institutions.create_institution(given["name"], given["slug"], by=request.user)
            sent = invitations.invite(made, given["admin"], Membership.Role.ADMIN, by=request.user)
            form = InstitutionForm()
    admins = Count("memberships", filter=Q(memberships__role=Membership.Role.ADMIN))
    rows = Institution.objects.annotate(people=Count("memberships"), admins=admins).order_by("name")
    page = Paginator(rows, 50).get_page(request.GET.get("page"))
    return render(request, "accounts/site.html", {"page": page, "form": form, "sent": sent})


def change_members(request: UserRequest, institution: Institution) -> None:
    action, role, by = request.POST.get("action"), request.POST.get("role", ""), request.user
    if action == "role" and role in INSTITUTION_ROLES:
        membership = chosen(institution.memberships.all(), request)
        institutions.change_role(membership, role, by=by)
        messages.success(request, f"{membership.user} now has the role of {role}.")
    elif action == "remove":
        membership = chosen(institution.memberships.all(), request)
        institutions.remove_member(membership, by=by)
        messages.success(request, f"{membership.user} is no longer a member.")
    elif action == "withdraw":
        invitations.withdraw(chosen(institution.invitations.all(), request), by=by)
        messages.success(request, "The invitation is withdrawn.")


@institution_view
@never_cache
def members(request: UserRequest, institution: Institution) -> HttpResponse:
    invite, sent = InviteForm(posted(request)), None
    rename = RenameForm(posted(request, "rename"), initial={"name": institution.name})
    if rename.is_valid():
        institutions.rename_institution(institution, rename.cleaned_data["name"], by=request.user)
        return redirect(request.path)
    if request.POST.get("action") and not rename.is_bound:
        with showing_refusal(request):
            change_members(request, institution)
        still_admin = institution.memberships.filter(user=request.user, role=Membership.Role.ADMIN).exists()
        return redirect(request.get_full_path() if still_admin else settings.LOGIN_REDIRECT_URL)
    if invite.is_valid():
        with showing_refusal(request):
            sent = invitations.invite(institution, **invite.cleaned_data, by=request.user)
            invite = InviteForm()
    people = institution.memberships.select_related("user").order_by("user__email")
    if search := request.GET.get("q", "").replace("\0", "").strip():
        people = people.filter(Q(user__email__icontains=search) | Q(user__name__icontains=search))
    context = {
        "institution": institution,
        "page": Paginator(people, 25).get_page(request.GET.get("page")),
        "invitations": institution.invitations.pending().select_related("project").order_by("-pk")[:100],
        "roles": Membership.Role.choices,
        "form": invite,
        "rename": rename,
        "sent": sent,
        "search": search,
    }
    return render(request, "accounts/members.html", context)


@institution_view
@never_cache
def audit_log(request: UserRequest, institution: Institution) -> HttpResponse:
    form = AuditFilter(request.GET)
    form.is_valid()
    page = page_by_id(request, events_of(institution, **form.cleaned_data), newest_first=True)
    return render(request, "accounts/audit.html", {"institution": institution, "form": form, **page})
