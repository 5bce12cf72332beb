"""Leaving someone's labels out of the results, and taking them back in. No label is ever deleted."""

from datetime import datetime

from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet, Value

from assignment.models import Answer
from moderation.models import Action, Exclusion
from projects.models import Item


def answers_since(people: list[int], since: datetime | None) -> QuerySet[Answer]:
    """The answers that an exclusion covers: those that a fit reads."""
    answers = Answer.objects.given().filter(enrolment__in=people, kind__in=[Item.Kind.DATA, Item.Kind.GOLD])
    return answers.filter(answered_at__gte=since) if since else answers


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
