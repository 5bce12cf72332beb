from django.db import models

from projects.models import Project


class Respondent(models.Model):
    """The holder of one person's consent and survey answers. Only their enrolment says who they are."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="respondents")
    # The group over which assignment spreads each item's labels. Blank for people in no group.
    group = models.CharField(max_length=500, blank=True)

    def __str__(self) -> str:
        return f"respondent {self.pk}"
