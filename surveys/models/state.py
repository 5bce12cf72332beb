from django.db import models
from django.utils import timezone

from projects.models import Project


class SurveyState(models.Model):
    """A project's survey as a whole. Changes to answers and places take turns by locking this row."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="survey_state")
    # Rises whenever anyone's answers change.
    revision = models.PositiveBigIntegerField(default=0)
    # The definition from which stored groups and places were worked out.
    digest = models.CharField(max_length=64, blank=True)
    # Counts only. Nothing says who.
    refused = models.PositiveIntegerField(default=0)
    screened_out = models.PositiveIntegerField(default=0)
    over_quota = models.PositiveIntegerField(default=0)
    erased_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"survey of project {self.pk}"


class Sweep(models.Model):
    """An erasure whose traces in running jobs and in the database's files are still to be removed."""

    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")
    enrolment_id = models.BigIntegerField(null=True)
    labels_removed = models.BooleanField(default=False)
    # Jobs that were running, and so may yet save something made from what was erased.
    waits_for = models.JSONField(default=list)
    due_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"sweep {self.pk}"


class Barred(models.Model):
    """A keyed hash of a withdrawn id. It leads to no enrolment, label or answer."""

    mark = models.CharField(max_length=64, primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    may_rejoin = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.mark
