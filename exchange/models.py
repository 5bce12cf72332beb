import secrets

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from jobs.models import Job
from projects.models import Project


def private_name(_: models.Model, name: str) -> str:
    return f"exchange/{secrets.token_hex(16)}"


class Import(models.Model):
    """One file on its way into a project."""

    class Kind(models.TextChoices):
        ITEMS = "items"
        LABELS = "labels"
        ANNOTATORS = "annotators"
        MEDIA = "media"
        ARCHIVE = "archive"

    class State(models.TextChoices):
        WAITING = "waiting"
        WRITING = "writing"
        WRITTEN = "written"  # for good, though the queue may not know of it yet
        DONE = "done"

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    kind = models.CharField(max_length=12, choices=Kind)
    name = models.CharField(max_length=255)
    # Kept only until it has been imported.
    upload = models.FileField(upload_to=private_name, blank=True)
    options = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    requested_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Undoing it removes the project too.
    made_project = models.BooleanField(default=False)

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # Names the process that writes. One that is silent for long counts as lost, and its work is undone.
    writer = models.CharField(max_length=32, blank=True)
    heard_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)
    report = models.JSONField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project"], condition=Q(state="writing"), name="one_import_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("exchange:import", args=[self.project.slug, self.pk])

    @property
    def failure(self) -> str:
        failed = self.state == self.State.WAITING and self.job and self.job.finished
        return self.error or self.job.error if failed and self.job else ""

    @property
    def status(self) -> str:
        if self.state == self.State.DONE:
            return "done"
        if self.state != self.State.WAITING or (self.job and not self.job.finished):
            return "running"
        return "failed" if self.failure else "waiting"


class ImportBatch(models.Model):
    """Rows that an unfinished import has added."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="batches")
    model = models.CharField(max_length=100)
    ids = models.JSONField()

    def __str__(self) -> str:
        return f"{len(self.ids)} of {self.model}"


class Export(models.Model):
    """A file prepared for one person to download."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="exports")
    requested_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    table = models.CharField(max_length=40)
    format = models.CharField(max_length=10)
    survey_answers = models.BooleanField(default=False)
    pseudonyms = models.BooleanField(default=False)
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=private_name, blank=True)
    dictionary = models.JSONField(default=list)
    size = models.BigIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def failure(self) -> str:
        return "" if self.file else self.job.error if self.job else "Its job is gone. Ask for it again."

    @property
    def status(self) -> str:
        return "done" if self.file else "failed" if self.failure else "running"
