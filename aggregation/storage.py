"""Writing and deleting results in statements short enough that annotators barely wait for the database."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.db import connection
from django.db.models import JSONField, Max, Model, Q
from django.utils import timezone
from pydantic_core import to_json

from aggregation.models import Fit, Result

BATCH = 500
DELETE_BATCH = 1000
LONGEST_PAUSE = 0.02
# The record keeps the latest fits, and further back those that can be repeated exactly.
KEEP_LATEST, KEEP_EXACT = 10, 40


@contextmanager
def taking_turns() -> Iterator[None]:
    """SQLite has one writer and no queue: others get in only if the lock is free when they next try."""
    began = time.monotonic()
    yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(min(time.monotonic() - began, LONGEST_PAUSE))


def insert(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], **shared: int) -> None:
    """Several times quicker than bulk_create, and only the statement itself holds the lock."""
    as_json = [n for n, name in enumerate(columns) if isinstance(model._meta.get_field(name), JSONField)]
    names = ", ".join(f'"{name}"' for name in (*shared, *columns))
    slots = f"({', '.join([*(f'{value:d}' for value in shared.values()), *['%s'] * len(columns)])})"
    rows = iter(rows)
    while batch := list(islice(rows, BATCH)):
        values = [value for row in batch for value in row]
        for n in as_json:
            values[n :: len(columns)] = [
                None if value is None else to_json(value, inf_nan_mode="null").decode()
                for value in values[n :: len(columns)]
            ]
        with taking_turns(), connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {model._meta.db_table} ({names}) VALUES {', '.join([slots] * len(batch))}",
                values,
            )


def delete_ranked(rows: Any) -> None:
    last = rows.aggregate(last=Max("rank"))["last"]
    for first in range(0, 0 if last is None else last + 1, DELETE_BATCH):
        with taking_turns():
            rows.filter(rank__lt=first + DELETE_BATCH).delete()


def empty(fit: Fit) -> None:
    delete_ranked(fit.standings)
    for result in fit.results.only("pk", "fit"):
        delete_ranked(result.items)
        delete_ranked(result.scores)
    fit.results.all().delete()


def prune(project_id: int) -> None:
    """Drop the results of earlier fits, and the oldest records. Call it only from the project's fit job."""
    earlier = Fit.objects.filter(project=project_id, current=None).order_by("-pk")
    free = earlier.filter(Q(held_until=None) | Q(held_until__lt=timezone.now()))
    for fit in free.filter(pk__in=Result.objects.filter(fit__project=project_id).values("fit")):
        empty(fit)
    records = [(pk, warm) for pk, warm, outline in earlier.values_list("pk", "warm", "outline") if outline]
    kept = {pk for pk, _ in records[:KEEP_LATEST]}.union(
        [pk for pk, warm in records if not warm][:KEEP_EXACT]
    )
    free.exclude(pk__in=kept).delete()
