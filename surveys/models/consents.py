from django.db import models
from django.utils import timezone

from projects.models import Project
from surveys.models.respondents import Respondent


class ConsentText(models.Model):
    """A consent page word for word as someone saw it, in one language. It is never changed."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="consent_texts", db_index=False)
    # Translations of one text share its version and digest.
    version = models.PositiveIntegerField()
    digest = models.CharField(max_length=64, blank=True)
    language = models.CharField(max_length=10)
    html = models.TextField()
    fingerprint = models.CharField(max_length=64)
    # What it promised about the labels of someone who withdraws.
    on_withdrawal = models.CharField(max_length=10)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "fingerprint"], name="one_row_a_consent_text")
        ]

    def __str__(self) -> str:
        return f"consent text, version {self.version}"


class Consent(models.Model):
    respondent = models.ForeignKey(Respondent, models.CASCADE, related_name="consents")
    text = models.ForeignKey(ConsentText, models.CASCADE, related_name="consents")
    answers = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"consent {self.pk}"
