from django.db import models

from accounts.models.institutions import Institution
from accounts.models.users import User


class AuditEvent(models.Model):
    """Who did what. It names ids, never survey answers, and outlives both the actor and the project."""

    institution = models.ForeignKey(
        Institution, models.CASCADE, null=True, related_name="audit_events", db_index=False
    )
    project_slug = models.CharField(max_length=50, blank=True)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    action = models.CharField(max_length=60)
    details = models.JSONField(default=dict)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["institution", "id"], name="events_in_order"),
            models.Index(fields=["project_slug", "id"], name="events_of_a_project"),
        ]

    def __str__(self) -> str:
        return self.action

    @property
    def title(self) -> str:
        return self.action.replace(".", ": ").replace("_", " ").capitalize()

    @property
    def summary(self) -> str:
        def shown(value: object) -> str:
            return ", ".join(map(str, value)) if isinstance(value, list) else str(value)

        parts = ((key, value) for key, value in self.details.items() if value not in (None, "", [], False))
        return "; ".join(f"{key.replace('_', ' ')}: {shown(value)}" for key, value in parts)
