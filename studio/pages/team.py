from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect

from accounts import invitations
from accounts.forms import InviteForm, chosen, posted, showing_refusal
from projects.access import Can, StaffRequest, permissions_of, project_view
from projects.members import Role, add_member, change_member, remove_member
from projects.models import Project
from studio.pages.layout import settings_page

ROLES = {
    Role.MANAGER.value: "Manager: sets the study up and runs it",
    Role.MODERATOR.value: "Moderator: reviews and pauses annotators",
    Role.ANALYST.value: "Analyst: reads and exports",
    Role.ANNOTATOR.value: "Annotator: labels items",
    Role.OWNER.value: "Owner: everything, survey answers too",
}


class TeamForm(InviteForm):
    role = forms.ChoiceField(choices=ROLES)


def change(request: StaffRequest, project: Project) -> None:
    action, role, by = request.POST["action"], request.POST.get("role", ""), request.user
    if action == "role" and role in ROLES:
        member = chosen(project.members.all(), request)
        change_member(member, role, sees_survey_answers="survey" in request.POST, by=by)
        messages.success(request, f"The role of {member.user} is saved.")
    elif action == "remove":
        remove_member(chosen(project.members.all(), request), by=by)
        messages.success(request, "They are no longer on the team.")
    elif action == "withdraw":
        invitations.withdraw(chosen(project.invitations.all(), request), by=by)
        messages.success(request, "The invitation is withdrawn.")


@project_view(Can.MANAGE, post=Can.ADMINISTER)
def team(request: StaffRequest, project: Project) -> HttpResponse:
    if request.POST.get("action"):
        with showing_refusal(request):
            change(request, project)
        return redirect(
            request.get_full_path() if Can.MANAGE in permissions_of(request.user, project) else "studio:home"
        )
    form, sent = TeamForm(posted(request)), None
    if form.is_valid():
        with showing_refusal(request):
            added = add_member(project, **form.cleaned_data, by=request.user)
            if not isinstance(added, invitations.Sent):
                messages.success(request, f"{added.user} is on the team.")
                return redirect(request.path)
            form, sent = TeamForm(), added
    people = project.members.select_related("user").order_by("user__email")
    context = {
        "page": Paginator(people, 25).get_page(request.GET.get("page")),
        "invitations": project.invitations.pending().order_by("-pk")[:100],
        "roles": Role.choices,
        "form": form,
        "sent": sent,
    }
    return settings_page(request, "studio/team.html", context)
