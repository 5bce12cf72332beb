"""Who may do what in a project. A foreign project and a missing one look the same."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, F, FilteredRelation, OuterRef, Q, QuerySet
from django.http import Http404, HttpResponseBase

from accounts.access import UserRequest, View
from accounts.models import Membership, User
from accounts.rules import Can, Rule, declare
from projects.models import Project, ProjectMember

__all__ = ["Can", "StaffRequest", "permissions_of", "project_for", "project_view", "projects_of"]

PERMISSIONS: dict[str, frozenset[Can]] = {
    ProjectMember.Role.OWNER: frozenset(Can),
    ProjectMember.Role.MANAGER: frozenset({Can.VIEW, Can.EXPORT, Can.MODERATE, Can.MANAGE}),
    ProjectMember.Role.MODERATOR: frozenset({Can.VIEW, Can.MODERATE}),
    ProjectMember.Role.ANALYST: frozenset({Can.VIEW, Can.EXPORT}),
    ProjectMember.Role.ANNOTATOR: frozenset(),
}
# Who can be given that permission. Never moderators, who must judge people's work without their backgrounds.
MAY_SEE_SURVEY = (ProjectMember.Role.MANAGER, ProjectMember.Role.ANALYST)
INSTITUTION_ADMIN = frozenset(Can) - {Can.SEE_SURVEY_ANSWERS}


class StaffRequest(UserRequest):
    project: Project
    permissions: frozenset[Can]


def projects_of(user: User) -> QuerySet[Project]:
    """The projects, deleted ones too, on whose staff the user is. `granted` reads the permissions."""
    admin = Membership.objects.filter(
        user=user, role=Membership.Role.ADMIN, institution=OuterRef("institution")
    )
    staff = [role for role, permissions in PERMISSIONS.items() if permissions]
    with_roles: Any = Project.objects.alias(mine=FilteredRelation("members", condition=Q(members__user=user)))
    with_roles = with_roles.annotate(
        my_role=F("mine__role"), my_survey_access=F("mine__sees_survey_answers"), as_admin=Exists(admin)
    )
    projects: QuerySet[Project] = with_roles.filter(Q(my_role__in=staff) | Q(as_admin=True))
    return projects


def deleted_projects_of(user: User) -> QuerySet[Project]:
    """Only those who may restore a deleted project still see it."""
    return projects_of(user).filter(
        Q(my_role=ProjectMember.Role.OWNER) | Q(as_admin=True), deleted_at__isnull=False
    )


def granted(project: Any) -> frozenset[Can]:
    permissions = PERMISSIONS.get(project.my_role, frozenset())
    if project.my_role in MAY_SEE_SURVEY and project.my_survey_access:
        permissions |= {Can.SEE_SURVEY_ANSWERS}
    return permissions | INSTITUTION_ADMIN if project.as_admin else permissions


def permissions_of(user: User, project: Project) -> frozenset[Can]:
    found = projects_of(user).filter(pk=project.pk, deleted_at=None).first()
    return granted(found) if found else frozenset()


def project_for(
    user: User, slug: str, *, only: int | None = None, deleted: bool = False
) -> tuple[Project, frozenset[Can]]:
    """One query. `only` is the project that a token is bound to."""
    project = next(iter(projects_of(user).filter(slug=slug)), None)
    if project is None or only not in (None, project.pk) or (project.deleted_at and not deleted):
        raise Http404
    return project, granted(project)


def project_view(needs: Can, *, post: Can | None = None, deleted: bool = False) -> Callable[[View], View]:
    """Turn `view(request, project, ...)` into the view of a URL that has a `slug`.

    `post` is what it takes to change something there, if that is more than it takes to look.
    """
    rule = Rule(needs, post or needs)

    def decorate(view: View) -> View:
        @login_required
        @wraps(view)
        def checked(request: Any, slug: str, **parts: object) -> HttpResponseBase:
            request.project, request.permissions = project_for(request.user, slug, deleted=deleted)
            if not {needs, rule.for_method(request.method)} <= request.permissions:
                raise PermissionDenied
            response = view(request, request.project, **parts)
            response.headers.setdefault("Cache-Control", "private, no-store")
            return response

        return declare(needs, post=post)(checked)

    return decorate
