from django.db import models
from django.utils import timezone

from accounts.models import User
from projects.models import Item, Project


class Decision(models.Model):
    """A label that a member of staff chose for an item. It outlives fits, and overrides them in exports."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="decisions")
    item = models.ForeignKey(Item, models.CASCADE, related_name="decisions", db_index=False)
    measure = models.TextField()
    part = models.TextField(blank=True)
    label = models.TextField()
    note = models.TextField(blank=True)
    # Later fits take it as known, and judge annotators against it.
    gold = models.BooleanField(default=False)
    decided_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    decided_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "measure", "part"], name="one_decision_an_item")
        ]

    def __str__(self) -> str:
        return self.label
