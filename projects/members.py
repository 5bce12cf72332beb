"""A project's team."""

from django.db import transaction

from accounts import invitations
from accounts.errors import Refusal
from accounts.models import User
from projects import audit
from projects.access import MAY_SEE_SURVEY
from projects.models import Project, ProjectMember
from projects.participation import take_part
from projects.versions import lock

Role = ProjectMember.Role


def add_member(
    project: Project, email: str, role: str, *, by: User | None
) -> ProjectMember | invitations.Sent:
    """A colleague is added at once. Anyone else is invited."""
    if project.members.filter(user__email=email.lower()).exists():
        raise Refusal(f"{email} is already on the team. Change their role instead.")
    colleague = project.institution.memberships.filter(user__email=email.lower()).first()
    if colleague is None or not colleague.is_trusted:
        return invitations.invite(project.institution, email, role, project_id=project.pk, by=by)
    with transaction.atomic():
        project.invitations.filter(email=colleague.user.email).delete()
        member, _ = project.members.get_or_create(user=colleague.user, defaults={"role": role})
        audit.record("team.added", project, by=by, member=colleague.user.email, role=str(role))
    return member


def step_down(member: ProjectMember) -> None:
    project = member.project
    lock(project)
    if list(project.members.filter(role=Role.OWNER).values_list("pk", flat=True)) == [member.pk]:
        raise Refusal("A project needs an owner. Make someone else an owner first.")
    project.invitations.filter(invited_by=member.user).delete()


@transaction.atomic
def change_member(member: ProjectMember, role: str, *, sees_survey_answers: bool, by: User | None) -> None:
    sees = sees_survey_answers and role in MAY_SEE_SURVEY
    if (role, sees) == (member.role, member.sees_survey_answers):
        return
    if member.role == Role.OWNER:
        step_down(member)
    details = {"member": member.user.email, "old": member.role, "new": str(role), "sees_survey_answers": sees}
    member.role, member.sees_survey_answers = role, sees
    member.save(update_fields=["role", "sees_survey_answers"])
    audit.record("team.role_changed", member.project, by=by, **details)


@transaction.atomic
def remove_member(member: ProjectMember, *, by: User | None) -> None:
    step_down(member)
    take_part("roles_removed", member.user, [member.project_id])
    audit.record("team.removed", member.project, by=by, member=member.user.email, role=member.role)
    member.delete()
