from typing import Self

from django.db import models
from django.utils import timezone

from accounts.models.institutions import Institution
from accounts.models.users import User


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def pending(self) -> Self:
        return self.filter(expires_at__gt=timezone.now(), project__deleted_at=None)


class Invitation(models.Model):
    """An offer of a role in an institution, or in one of its projects. It is deleted once it is used."""

    institution = models.ForeignKey(Institution, models.CASCADE, related_name="invitations")
    project = models.ForeignKey("projects.Project", models.CASCADE, null=True, related_name="invitations")
    email = models.EmailField()
    role = models.CharField(max_length=20)
    digest = models.CharField(max_length=64, unique=True)
    # Only a link that went by mail, unseen by its sender, shows that its holder owns the address.
    mailed = models.BooleanField(default=False)
    invited_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="invitations_sent")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.email}, {self.role}"
