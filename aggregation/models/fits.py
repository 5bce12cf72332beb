from django.db import models
from django.utils import timezone

from accounts.models import User
from projects.models import Project


class Fit(models.Model):
    """One run of the models over a project. Only the current fit keeps its results."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="fits")
    requested_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    # Unset until every result is stored.
    finished_at = models.DateTimeField(null=True)
    # A reader is still going through its results.
    held_until = models.DateTimeField(null=True)

    version = models.PositiveIntegerField()
    seed = models.PositiveIntegerField()
    settings = models.JSONField()
    # Started from the fit before it, which is quicker but not exactly repeatable.
    warm = models.BooleanField(default=False)
    answers = models.PositiveIntegerField()
    annotators = models.PositiveIntegerField()
    # For each measure that had results: its method, items and agreement.
    outline = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"fit {self.pk}"

    @property
    def seconds(self) -> float | None:
        return (self.finished_at - self.started_at).total_seconds() if self.finished_at else None


class Tracker(models.Model):
    """Which fit is a project's current one, and what the worker needs to know when the next is due."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="tracker")

    fit = models.OneToOneField(Fit, models.SET_NULL, null=True, related_name="current")
    # A stamp sums up what the project held at some moment: see `aggregation.refits`.
    fitted_stamp = models.CharField(max_length=200, blank=True)
    fitted_saves = models.BigIntegerField(default=0)
    fit_after = models.DateTimeField(default=timezone.now)

    progress = models.JSONField(default=dict)
    counted_stamp = models.CharField(max_length=200, blank=True)
    counted_at = models.DateTimeField(null=True)
    count_after = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"tracker of project {self.pk}"
