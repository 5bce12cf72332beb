"""Institutions and their members."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.text import slugify

from accounts import audit
from accounts.discovery import take_part
from accounts.errors import Refusal
from accounts.models import Institution, Membership, User

Role = Membership.Role
DEFAULT_SLUG = "default"


def default_institution() -> Institution:
    """Where a command puts a project unless it is told otherwise. The first admin gives it its name."""
    return Institution.objects.get_or_create(slug=DEFAULT_SLUG, defaults={"name": "My institution"})[0]


def institutions_of(user: User, *roles: str) -> QuerySet[Institution]:
    return Institution.objects.filter(memberships__user=user, memberships__role__in=roles or Role.values)


def starts_projects_in(user: User) -> QuerySet[Institution]:
    return institutions_of(user, Role.ADMIN, Role.MEMBER).order_by("name")


@transaction.atomic
def create_institution(name: str, slug: str = "", *, by: User | None) -> Institution:
    """One that is still empty is made afresh, so that a lost first invitation can be replaced."""
    if not (slug := slug or slugify(name)[:50]):
        raise Refusal("Give the institution a short name in Latin letters, for its address.")
    institution, new = Institution.objects.get_or_create(slug=slug, defaults={"name": name})
    if not new:
        lock(institution)
        if institution.memberships.exists() or institution.projects.exists():
            raise Refusal(f"The short name {slug!r} is taken. Choose another.")
        institution.invitations.all().delete()
        institution.name = name
        institution.save(update_fields=["name"])
    audit.record("institution.created", institution, by=by)
    return institution


@transaction.atomic
def rename_institution(institution: Institution, name: str, *, by: User | None) -> None:
    audit.record("institution.renamed", institution, by=by, old=institution.name, new=name)
    institution.name = name
    institution.save(update_fields=["name"])


def lock(institution: Institution) -> None:
    """Changes of role take turns, so that two admins cannot remove each other."""
    Institution.objects.select_for_update(no_key=True).get(pk=institution.pk)


def keep_an_admin(leaving: Membership) -> None:
    lock(leaving.institution)
    admins = leaving.institution.memberships.filter(role=Role.ADMIN).values_list("pk", flat=True)
    if list(admins) == [leaving.pk]:
        raise Refusal("An institution needs an admin. Make someone else an admin first.")


@transaction.atomic
def admit(
    institution: Institution, user: User, role: str, *, by: User | None, vouched_for: bool = True
) -> Membership:
    """Make someone a member. One who already is keeps the higher of the two roles."""
    membership, new = institution.memberships.get_or_create(
        user=user, defaults={"role": role, "vouched_for": vouched_for}
    )
    if vouched_for and not membership.vouched_for:
        membership.vouched_for = True
        membership.save(update_fields=["vouched_for"])
    if new:
        audit.record("member.added", institution, by=by, member=user.email, role=str(role))
    elif Role.values.index(role) < Role.values.index(membership.role):
        change_role(membership, role, by=by)
    return membership


@transaction.atomic
def change_role(membership: Membership, role: str, *, by: User | None) -> None:
    if role == membership.role:
        return
    if not membership.is_trusted:
        raise Refusal(
            f"{membership.user.email} joined by a link that a project's owner passed on, so someone else "
            "may hold the account. Invite the address with the new role instead."
        )
    keep_an_admin(membership)
    old, membership.role = membership.role, role
    membership.save(update_fields=["role"])
    if old == Role.ADMIN:  # What they offered as an admin is no longer theirs to give.
        membership.institution.invitations.filter(invited_by=membership.user).delete()
    details = {"member": membership.user.email, "old": old, "new": str(role)}
    audit.record("member.role_changed", membership.institution, by=by, **details)


@transaction.atomic
def remove_member(membership: Membership, *, by: User | None) -> None:
    """They also lose their roles in the institution's projects, and invitations to or from them lapse."""
    keep_an_admin(membership)
    institution, user = membership.institution, membership.user
    roles = user.project_roles.filter(project__institution=institution)
    take_part("roles_removed", user, list(roles.values_list("project_id", flat=True)))
    for slug, role in roles.values_list("project__slug", "role"):
        audit.record("team.removed", institution, slug, by=by, member=user.email, role=role)
    roles.delete()
    institution.invitations.filter(Q(invited_by=user) | Q(email=user.email)).delete()
    membership.delete()
    audit.record("member.removed", institution, by=by, member=user.email)
