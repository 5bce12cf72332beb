from typing import Self

from django.db import models
from django.db.models import F, Q

from projects.models import Item, Project

UNLIMITED = 2**31 - 1
# Where the least annotated item goes first, each label moves an item this far back in the queue.
LAP = 2**32


class DemandQuerySet(models.QuerySet["Demand"]):
    def open_in(self, project_id: int) -> Self:
        """The items that have a free place, front first."""
        return self.filter(project_id=project_id, taken__lt=F("wanted")).order_by("rank")


class Demand(models.Model):
    """A real item's place in the queue, and how many of its labels are spoken for."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="demand")
    project = models.ForeignKey(Project, models.CASCADE, related_name="demands", db_index=False)
    wanted = models.IntegerField()
    # Counted labels that are not excluded, plus leases.
    taken = models.IntegerField(default=0)
    # With adaptive overlap, how many labels it had when it was last judged settled or not.
    judged = models.IntegerField(db_default=0)
    rank = models.BigIntegerField()
    # Drawn once, from the seed: its place in the shuffled order, and a number from 0 to 1 for sampling.
    place = models.IntegerField()
    draw = models.FloatField()

    objects = DemandQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["project", "rank"], condition=Q(taken__lt=F("wanted")), name="open_items")
        ]

    def __str__(self) -> str:
        return f"{self.taken} of {self.wanted}"
