"""The last places of a study with quotas.

Completing items from the front would leave the last person a few items that each need several people. So near
the end, the items that lack the most labels go first, and a study that recruits just enough people fills up.
"""

from functools import lru_cache
from math import ceil

from django.db.models import F, Sum

from assignment.models import Demand, Enrolment
from projects.models import Item

# Each level is one more sweep of the open items, so very high overlaps share the top one.
MOST_LEVELS = 10


@lru_cache(maxsize=4096)
def _near_the_end(project_id: int, overlap: int, quota: int, _stamp: object) -> bool:
    places = (overlap + 1) * quota
    front = Demand.objects.open_in(project_id).annotate(room=F("wanted") - F("taken"))[:places]
    left = front.aggregate(left=Sum("room", default=0))["left"]
    # Even under a very large quota, the first half of a study completes items, so that fits can start.
    items = Item.objects.filter(project_id=project_id, kind=Item.Kind.DATA)
    return bool(0 < left < places and items[ceil(2 * left / overlap) - 1 :].exists())


def preferences(enrolment: Enrolment) -> list[str]:
    """Conditions on an item, from the neediest down. There are none until the end is near."""
    project = enrolment.project
    rules = project.study.assignment
    overlap, quota = rules.labels_per_item, rules.items_per_annotator
    if not (overlap and quota and rules.mixes) or rules.adaptive:
        return []
    stamp = (enrolment.secret, project.digest, enrolment.answered // max(quota // 4, 1))
    if not _near_the_end(project.pk, overlap, quota, stamp):
        return []
    return [f"d.wanted - d.taken >= {room}" for room in range(min(overlap, MOST_LEVELS), 1, -1)]
