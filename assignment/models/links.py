import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse

from projects.models import Project


def new_token() -> str:
    return secrets.token_urlsafe(16)


class JoinLink(models.Model):
    """A way into a study: for anyone who has the link or, as an invitation, for one person."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="join_links")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    label = models.CharField(max_length=200, blank=True)
    personal = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.label or f"link {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("assignment:join", args=[self.token])

    @property
    def url(self) -> str:
        return f"{settings.SITE_URL}{self.get_absolute_url()}"
