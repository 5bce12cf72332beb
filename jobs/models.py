from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User


class Job(models.Model):
    """A piece of background work. This row is the truth; a broker only wakes a worker."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    project = models.ForeignKey("projects.Project", models.CASCADE, null=True, related_name="jobs")
    kind = models.CharField(max_length=60)
    # Jobs that share a key run one at a time, and at most one of them waits.
    key = models.CharField(max_length=120, blank=True)
    params = models.JSONField(default=dict)
    requested_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    attempt = models.PositiveIntegerField(default=0)
    # While running, when the worker counts as lost. While queued, when to deliver the job again.
    deadline = models.DateTimeField(default=timezone.now)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(null=True)
    note = models.CharField(max_length=200, blank=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)

    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["status", "deadline"], name="jobs_by_status")]
        constraints = [
            models.UniqueConstraint(
                fields=["key", "status"],
                condition=Q(status__in=["queued", "running"]) & ~Q(key=""),
                name="one_queued_and_one_running_job_a_key",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"

    @property
    def finished(self) -> bool:
        return self.status in (self.Status.DONE, self.Status.FAILED)


class Chore(models.Model):
    """When a periodic task is next due. Moving the time on is how one of many workers claims it."""

    name = models.CharField(max_length=120, primary_key=True)
    due_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
