from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models.users import User
from accounts.rules import Can


class TokenQuerySet(models.QuerySet["ApiToken"]):
    def live(self) -> Self:
        return self.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()), revoked_at=None)


class ApiToken(models.Model):
    """It may do what its owner may do now, as far as its scopes and its project allow."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    # The first few characters, by which its owner can tell it from the others.
    hint = models.CharField(max_length=12)
    scopes = models.JSONField(default=list)
    project = models.ForeignKey("projects.Project", models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    objects = TokenQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def allows(self) -> frozenset[Can]:
        return frozenset(map(Can, self.scopes))
