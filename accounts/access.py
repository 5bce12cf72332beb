"""Who may see the pages that are not about one project."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from accounts.models import Institution, Membership, User
from accounts.rules import Audience, declare

View = Callable[..., HttpResponseBase]


class UserRequest(HttpRequest):
    user: User


def administered(user: User, slug: str) -> Institution:
    """A foreign institution and a missing one look the same."""
    membership = get_object_or_404(user.memberships.select_related("institution"), institution__slug=slug)
    if membership.role != Membership.Role.ADMIN:
        raise PermissionDenied
    return membership.institution


def signed_in_view(view: View) -> View:
    return declare(Audience.SIGNED_IN)(login_required(view))


def operator_view(view: View) -> View:
    @login_required
    @wraps(view)
    def checked(request: Any, **parts: object) -> HttpResponseBase:
        if not request.user.is_operator:
            raise PermissionDenied
        return view(request, **parts)

    return declare(Audience.OPERATOR)(checked)


def institution_view(view: View) -> View:
    """Turn `view(request, institution, ...)` into the admins' view of a URL that has an `institution`."""

    @login_required
    @wraps(view)
    def checked(request: Any, institution: str, **parts: object) -> HttpResponseBase:
        return view(request, administered(request.user, institution), **parts)

    return declare(Audience.INSTITUTION_ADMIN)(checked)
