from django.db import models

from projects.models import Project


class Tally(models.Model):
    """A project's progress as it was last counted, so that the home page need not read its items."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="tally")
    # What the project looked like then: see `studio.tallies`.
    stamp = models.CharField(max_length=200)
    items = models.IntegerField()
    labels = models.BigIntegerField()
    labels_wanted = models.BigIntegerField(null=True)
    annotators = models.IntegerField()
    last_active_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.labels} labels"
