"""Leaving someone's labels out of the results, and taking them back in. No label is ever deleted."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value

from accounts.errors import Refusal
from assignment.models import Answer, Demand, Enrolment
from assignment.queue import batches, recount_items
from moderation.models import Action, Exclusion
from projects.models import Item, Project

# About a second of writing, for which annotators on SQLite wait.
MOST_LABELS_AT_ONCE = 100_000


def answers_since(people: list[int], since: datetime | None) -> QuerySet[Answer]:
    """The answers that an exclusion covers: those that a fit reads."""
    answers = Answer.objects.given().filter(enrolment__in=people, kind__in=[Item.Kind.DATA, Item.Kind.GOLD])
    return answers.filter(answered_at__gte=since) if since else answers


def check_size(people: int, labels: QuerySet[Answer] | QuerySet[Exclusion]) -> None:
    """One person's labels always go through, however many they are."""
    if people > 1 and labels[MOST_LABELS_AT_ONCE:].exists():
        raise Refusal(f"That is over {MOST_LABELS_AT_ONCE:,} labels at once. Choose fewer annotators.")


def exclude(action: Action) -> list[int]:
    """Returns the items that lost a label."""
    answers = answers_since([action.enrolment_id], action.since)
    items = list(answers.filter(excluded=False, kind=Item.Kind.DATA).values_list("item", flat=True))
    # An answer that came in already marked as excluded is not this action's to restore.
    covered = answers.filter(Q(excluded=False) | Exists(Exclusion.objects.filter(answer=OuterRef("pk"))))
    select, params = covered.values_list("pk", Value(action.pk)).query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {Exclusion._meta.db_table} (answer_id, action_id) {select}", params)
    Answer.objects.filter(exclusions__action=action).update(excluded=True)
    return items


def restore(action: Action) -> list[int]:
    """Returns the items that got a label back. What another action also excludes stays out."""
    others = Exclusion.objects.filter(answer=OuterRef("pk")).exclude(action=action)
    freed = Answer.objects.filter(~Exists(others), exclusions__action=action)
    items = list(freed.filter(kind=Item.Kind.DATA).values_list("item", flat=True))
    freed.update(excluded=False)
    action.exclusions.all().delete()
    return items


def mark_surplus(project: Project, undone: Sequence[Action], items: Sequence[int]) -> None:
    """Once `items` are recounted: a restored label whose place was given to someone else is surplus.

    An item that was already above its target, as imported ones can be, is left as it was.
    """
    people, began = {action.enrolment_id for action in undone}, min(action.created_at for action in undone)
    for _, batch in batches(sorted(set(items))):
        overfull = Demand.objects.filter(item__in=batch, taken__gt=F("wanted"))
        excess = dict(overfull.values_list("item", F("taken") - F("wanted")))
        counted = Answer.objects.filter(item__in=excess, state=Answer.State.COUNTED, excluded=False)
        refilled = Counter(counted.filter(answered_at__gt=began).values_list("item", flat=True))
        refilled.update(Enrolment.objects.filter(held_item__in=excess).values_list("held_item", flat=True))
        room, surplus = Counter(excess) & refilled, {}
        for pk, item in counted.filter(enrolment__in=people).order_by("-pk").values_list("pk", "item"):
            if room[item]:
                room[item] -= 1
                surplus[pk] = item
        Answer.objects.filter(pk__in=surplus).update(state=Answer.State.SURPLUS)
        recount_items(project, surplus.values())
