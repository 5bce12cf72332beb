from django.db import models
from django.utils import timezone

from accounts.models import User
from assignment.models import Answer, Enrolment
from projects.models import Project


class Case(models.Model):
    """What the evidence says about one annotator, as of the last fit that had their labels."""

    class Verdict(models.TextChoices):
        SUSPECT = "suspect", "Flagged"
        DISSENTING = "dissenting", "Disagrees consistently, and is not spam"
        UNCLEAR = "unclear", "Too few labels to tell"
        SOUND = "sound", "Reads the items"

    class State(models.TextChoices):
        NONE = "none"
        QUEUED = "queued"
        DISMISSED = "dismissed"
        HANDLED = "handled"

    enrolment = models.OneToOneField(Enrolment, models.CASCADE, related_name="case")
    project = models.ForeignKey(Project, models.CASCADE, related_name="cases", db_index=False)
    verdict = models.CharField(max_length=12, choices=Verdict, default=Verdict.UNCLEAR)
    # Each is a `moderation.reasons.Reason`, strongest first.
    reasons = models.JSONField(default=list)
    strength = models.FloatField(default=0)
    # The account whose answers are the same as theirs.
    twin = models.ForeignKey(Enrolment, models.SET_NULL, null=True, related_name="+")
    # It follows from the evidence, the actions and the replies: see `moderation.queueing`.
    state = models.CharField(max_length=10, choices=State, default=State.NONE)

    class Meta:
        indexes = [
            models.Index(fields=["project", "state", "-strength"], name="cases_by_evidence"),
            models.Index(fields=["project", "verdict", "-strength"], name="cases_by_verdict"),
        ]

    def __str__(self) -> str:
        return self.get_verdict_display()

    @property
    def flagged(self) -> bool:
        return self.verdict == self.Verdict.SUSPECT and self.state != self.State.DISMISSED


class Action(models.Model):
    """Something done about an annotator. Undoing it keeps the record."""

    class Kind(models.TextChoices):
        DISMISS = "dismiss", "Flag dismissed"
        WARN = "warn", "Warned"
        RETRAIN = "retrain", "Sent back to training"
        PAUSE = "pause", "Paused"
        REMOVE = "remove", "Removed"
        EXCLUDE = "exclude", "Labels excluded"

    project = models.ForeignKey(Project, models.CASCADE, related_name="actions", db_index=False)
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="actions")
    kind = models.CharField(max_length=10, choices=Kind)
    # For staff. The annotator sees only the message.
    reason = models.TextField()
    message = models.TextField(blank=True)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    automatic = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    # The case's reasons at the time, and how many answers the person had given.
    evidence = models.JSONField(default=list)
    answered = models.PositiveIntegerField(default=0)
    # What undoing it restores.
    before = models.JSONField(default=dict)
    # For an exclusion: from when on, and how many labels on real items that was.
    since = models.DateTimeField(null=True)
    labels = models.PositiveIntegerField(default=0)

    undone_at = models.DateTimeField(null=True)
    undone_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    undo_reason = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["project", "id"], name="actions_in_order")]

    def __str__(self) -> str:
        return self.get_kind_display()


class Exclusion(models.Model):
    """An answer that an action in force has excluded."""

    action = models.ForeignKey(Action, models.CASCADE, related_name="exclusions")
    answer = models.ForeignKey(Answer, models.CASCADE, related_name="exclusions")

    def __str__(self) -> str:
        return f"exclusion of answer {self.answer_id}"


class Reply(models.Model):
    """What a paused annotator wrote to the research team."""

    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="replies")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"reply {self.pk}"


class Review(models.Model):
    """Totals from the latest look at a project's annotators."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="review")
    # For each verdict, [people whom plain MACE puts below 0.5, the others].
    verdicts = models.JSONField(default=dict)
    # How many of the flagged have each reason.
    reasons = models.JSONField(default=dict)
    # The group on which flags fall, and the one that plain MACE blames. They can give away a person's group.
    sensitive = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"review of project {self.pk}"
