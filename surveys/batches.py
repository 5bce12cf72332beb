"""Answers enter and leave the totals five people at a time.

Otherwise the totals before and after one person joined, or withdrew, would give away that person's answers.
"""

from collections.abc import Iterable

from django.db import connection
from django.db.models import Q

from projects.models import Project
from surveys.models import Response

SMALLEST_GROUP = 5


def release(project: Project, part: str) -> None:
    """Let waiting answers into the totals, if enough of them are new. Call with the survey locked."""
    responses = Response.objects.filter(project=project, part=part, complete=True)
    new = list(responses.filter(batch=Response.NEW).order_by("pk").values_list("pk", flat=True))
    batches = len(new) // SMALLEST_GROUP
    if not batches:
        return
    # A batch is named after its first member, who is new, so no name is in use twice.
    last = (batches - 1) * SMALLEST_GROUP
    rows = [(new[min(n - n % SMALLEST_GROUP, last)], pk) for n, pk in enumerate(new)]
    responses.filter(batch=Response.SET_ASIDE).update(batch=new[0])
    with connection.cursor() as cursor:  # bulk_update is slow on a large import.
        cursor.executemany("UPDATE surveys_response SET batch = %s WHERE id = %s", rows)


def take_back(project: Project, responses: Iterable[Response]) -> None:
    """Call before these answers change or go. The rest of their batches wait for the next five."""
    batches = sorted({response.batch for response in responses if response.batch > 0})
    for start in range(0, len(batches), 500):
        mates = Q(project=project, part__in=Response.Part.values, batch__in=batches[start : start + 500])
        Response.objects.filter(mates).update(batch=Response.SET_ASIDE)
