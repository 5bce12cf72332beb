import secrets
from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts import audit
from accounts.errors import Refusal
from accounts.models import ApiToken, User
from accounts.models.secrets import digest_of
from accounts.rules import Can

MOST_TOKENS = 100
NOTE_USE_EVERY = timedelta(minutes=5)


def record(action: str, token: ApiToken, by: User | None) -> None:
    for membership in token.user.memberships.select_related("institution"):
        if token.project is None or token.project.institution_id == membership.institution_id:
            details = {"member": token.user.email, "token": token.hint, "scopes": token.scopes}
            audit.record(action, membership.institution, by=by, **details)


@transaction.atomic
def create_token(
    user: User,
    name: str,
    scopes: Iterable[str],
    *,
    project_id: int | None = None,
    days: int | None = None,
    by_command: bool = False,
) -> tuple[ApiToken, str]:
    """The token and its secret, which cannot be read again."""
    if user.tokens.live().count() >= MOST_TOKENS:
        raise Refusal(f"You have {MOST_TOKENS} tokens. Revoke one that you no longer use.")
    secret = f"aril_{secrets.token_urlsafe(32)}"
    wanted = {Can.VIEW, *map(Can, scopes)}
    token = user.tokens.create(
        name=name,
        digest=digest_of(secret),
        hint=secret[:10],
        scopes=[scope.value for scope in Can if scope in wanted],
        project_id=project_id,
        expires_at=timezone.now() + timedelta(days=days) if days else None,
    )
    record("token.created", token, None if by_command else user)
    return token, secret


@transaction.atomic
def revoke_token(token: ApiToken, *, by: User | None) -> None:
    token.revoked_at = timezone.now()
    token.save(update_fields=["revoked_at"])
    record("token.revoked", token, by)


def use_token(secret: str) -> ApiToken | None:
    live = ApiToken.objects.live().filter(user__is_active=True).select_related("user")
    token = live.filter(digest=digest_of(secret)).first()
    now = timezone.now()
    if token and (token.last_used_at is None or now - token.last_used_at > NOTE_USE_EVERY):
        token.last_used_at = now
        token.save(update_fields=["last_used_at"])
    return token
