"""Who may do what in a project. A foreign project and a missing one look the same."""

from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from accounts.models import Membership, User
from projects.models import Project, ProjectMember

View = Callable[..., HttpResponseBase]


class Can(StrEnum):
    VIEW = "view"
    EXPORT = "export"
    MODERATE = "moderate"
    MANAGE = "manage"
    SEE_SURVEY_ANSWERS = "see_survey_answers"
    ADMINISTER = "administer"


PERMISSIONS: dict[str, frozenset[Can]] = {
    ProjectMember.Role.OWNER: frozenset(Can),
    ProjectMember.Role.MANAGER: frozenset({Can.VIEW, Can.EXPORT, Can.MODERATE, Can.MANAGE}),
    ProjectMember.Role.MODERATOR: frozenset({Can.VIEW, Can.MODERATE}),
    ProjectMember.Role.ANALYST: frozenset({Can.VIEW, Can.EXPORT}),
    ProjectMember.Role.ANNOTATOR: frozenset(),
}
INSTITUTION_ADMIN = frozenset(Can) - {Can.SEE_SURVEY_ANSWERS}


class StaffRequest(HttpRequest):
    user: User
    project: Project
    permissions: frozenset[Can]


def permissions_of(user: User, project: Project) -> frozenset[Can]:
    member = project.members.filter(user=user).first()
    admin = user.memberships.filter(institution_id=project.institution_id, role=Membership.Role.ADMIN)
    return (PERMISSIONS[member.role] if member else frozenset()) | (
        INSTITUTION_ADMIN if admin.exists() else frozenset()
    )


def project_view(needs: Can) -> Callable[[View], View]:
    """Turn `view(request, project, ...)` into the view of a URL that has a `slug`."""

    def decorate(view: View) -> View:
        @login_required
        @wraps(view)
        def checked(request: Any, slug: str, **parts: object) -> HttpResponseBase:
            request.project = get_object_or_404(Project, slug=slug)
            request.permissions = permissions_of(request.user, request.project)
            if not request.permissions:
                raise Http404
            if needs not in request.permissions:
                raise PermissionDenied
            return view(request, request.project, **parts)

        return checked

    return decorate
