from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from jobs.models import Job
from projects.models import Project


class Plan(models.Model):
    """A study's size and the test to be run, as they were recorded. To change course, record another."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="plans")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    answers_before = models.PositiveIntegerField(
        help_text="Answers that the project held when it was recorded."
    )

    hypothesis = models.TextField(blank=True)
    comparison = models.JSONField(null=True, help_text="The comparison that is to be run.")
    proposal = models.JSONField(help_text="What the planner was told.")
    advice = models.JSONField(help_text="What the planner answered.")
    items = models.PositiveIntegerField()
    overlap = models.PositiveIntegerField()
    annotators = models.PositiveIntegerField()
    items_per_annotator = models.PositiveIntegerField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"plan of {self.created_at:%Y-%m-%d}"

    def save(self, *args: Any, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("A recorded plan never changes.")
        super().save(*args, **options)

    def get_absolute_url(self) -> str:
        return reverse("analysis:plan", args=[self.project.slug, self.pk])


class Analysis(models.Model):
    """Something worked out from the answers by a job, and kept as it came out."""

    class Kind(models.TextChoices):
        COMPARISON = "comparison"
        DIAGNOSTICS = "diagnostics"
        PILOT = "pilot"
        REPORT = "report"

    project = models.ForeignKey(Project, models.CASCADE, related_name="analyses")
    kind = models.CharField(max_length=12, choices=Kind)
    requested_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    title = models.TextField(blank=True)
    request = models.JSONField(default=dict)
    result = models.JSONField(null=True)
    # Why there is no result, if the data could not give one.
    refusal = models.TextField(blank=True)
    finished_at = models.DateTimeField(null=True)
    answers = models.PositiveIntegerField(null=True)

    # Whether a plan named this comparison before any answer came in, and that in a sentence.
    planned = models.BooleanField(default=False)
    standing = models.TextField(blank=True)
    uses_groups = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def get_absolute_url(self) -> str:
        if self.kind in (self.Kind.DIAGNOSTICS, self.Kind.REPORT):
            return reverse(f"analysis:latest_{self.kind}", args=[self.project.slug])
        return reverse(f"analysis:{self.kind}", args=[self.project.slug, self.pk])

    @property
    def error(self) -> str:
        if self.finished_at:
            return self.refusal
        if self.job is None:
            return "The job is gone. Run it again."
        return self.job.error if self.job.status == Job.Status.FAILED else ""

    @property
    def status(self) -> str:
        return "failed" if self.error else "done" if self.finished_at else "running"
