from django.db import models

from projects.models import Project


class Respondent(models.Model):
    """The holder of one person's consent and survey answers. Only their enrolment says who they are."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="respondents")
    # The group over which assignment spreads each item's labels. Blank for people in no group.
    group = models.CharField(max_length=500, blank=True)
    # Set while their place in a quota is given away: the stage at which they go on if they get another.
    resume_stage = models.CharField(max_length=14, blank=True)
    # They withdrew or were turned away, so no import may bring their background back.
    erased = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"respondent {self.pk}"


class Response(models.Model):
    """One person's answers to one part of the survey."""

    class Part(models.TextChoices):
        PRESTUDY = "prestudy"
        POSTSTUDY = "poststudy"
        IMPORTED = "imported"  # columns that the study does not ask about

    # Values of `batch` for answers that are in no total: see `surveys.batches`.
    NEW, SET_ASIDE = 0, -1

    project = models.ForeignKey(Project, models.CASCADE, related_name="survey_responses", db_index=False)
    respondent = models.ForeignKey(Respondent, models.CASCADE, related_name="responses", db_index=False)
    part = models.CharField(max_length=10, choices=Part)
    answers = models.JSONField(default=dict)
    # The names of the pages that they have saved.
    pages = models.JSONField(default=list)
    complete = models.BooleanField(default=False)
    batch = models.BigIntegerField(default=NEW)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["respondent", "part"], name="one_response_a_part")]
        indexes = [models.Index(fields=["project", "part", "batch"], name="responses_by_batch")]

    def __str__(self) -> str:
        return f"response {self.pk}"


class Place(models.Model):
    """One person's place in one quota."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="quota_places", db_index=False)
    respondent = models.ForeignKey(Respondent, models.CASCADE, related_name="places", db_index=False)
    quota = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["respondent", "quota"], name="one_place_a_quota")]
        indexes = [models.Index(fields=["project", "quota"], name="places_by_quota")]

    def __str__(self) -> str:
        return f"place {self.pk}"
