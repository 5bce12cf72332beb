"""What allauth may do here. Nobody gets an account by registering."""

import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.utils import has_verified_email
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from accounts import invitations
from accounts.models import Invitation, User
from accounts.tokens import revoke_token

log = logging.getLogger(__name__)


def revoke_tokens(user: User) -> None:
    for token in user.tokens.live():
        revoke_token(token, by=user)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *rest: Any, **more: Any
    ) -> None:
        if not message_template.endswith(("logged_in.txt", "logged_out.txt")):
            super().add_message(request, level, message_template, *rest, **more)

    def get_reset_password_from_key_url(self, key: str) -> str:
        # The site's own address, whatever host the request named.
        return f"{settings.SITE_URL}{urlsplit(super().get_reset_password_from_key_url(key)).path}"

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:  # An error page would show that the address has an account.
            log.error("Mail could not be sent: %s", error)

    def set_password(self, user: User, password: str) -> None:
        super().set_password(user, password)
        if self.request.user != user:  # A reset may be how the owner takes the account back.
            revoke_tokens(user)


class SingleSignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    """The provider vouches for an address. Only an invitation to that address gives it an account."""

    def invitations_for(self, login: Any) -> list[Invitation]:
        verified = [address.email.lower() for address in login.email_addresses if address.verified]
        return list(Invitation.objects.pending().filter(email__in=verified, email=login.user.email.lower()))

    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return bool(self.invitations_for(sociallogin))

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> User:
        user: User = sociallogin.user
        user.email, user.name = (data.get("email") or "").lower(), (data.get("name") or "")[:200]
        return user

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        # allauth is about to wipe the password of an account that someone else may have made in this name.
        user = sociallogin.user
        if user.pk and not sociallogin.account.pk and user != request.user and not has_verified_email(user):
            revoke_tokens(user)

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> User:
        offers = self.invitations_for(sociallogin)
        user: User = super().save_user(request, sociallogin, form)
        for invitation in offers:
            invitations.accept(invitation, user)
        return user
