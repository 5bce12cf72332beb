"""Staff decide the labels of uncertain items. A decision overrides the model, and never changes an answer."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from accounts.errors import Refusal
from accounts.models import User
from aggregation.models import Decision, ItemResult, Result
from aggregation.reading import current_results, names_in
from aggregation.refits import refresh
from projects import audit
from projects.models import Project
from projects.questions.values import as_number
from projects.schema import listing

# The kinds of measure whose result is one label or number.
DECIDABLE = ("nominal", "ordinal", "pair", "interval")
LONGEST_NOTE = 2000


def uncertain(project: Project, result: Result) -> QuerySet[ItemResult]:
    """Most uncertain first, decided or not. Items that divide groups are no mistakes, and are left out."""
    rules = project.study.adjudication
    rows = result.items.filter(
        rank__lte=result.summary["uncertain"]["last_rank"], n__gte=rules.min_annotations
    )
    rows = rows if rules.show_all_items else rows.filter(confidence__lt=rules.agreement_threshold)
    return rows.exclude(status=ItemResult.Status.DIVIDED).order_by("rank")


def queue_of(project: Project, result: Result) -> QuerySet[ItemResult]:
    decided = Decision.objects.filter(item=OuterRef("item"), measure=result.key, part=OuterRef("part"))
    return uncertain(project, result).filter(~Exists(decided))


def left_in(project: Project, result: Result) -> int:
    row = uncertain(project, result).filter(item=OuterRef("item"), part=OuterRef("part"))
    decided = project.decisions.filter(Exists(row), measure=result.key)
    return max(0, int(result.summary["uncertain"]["count"]) - decided.count())


def choices_for(result: Result, row: ItemResult) -> list[str]:
    """Nothing for a number."""
    if result.kind == "interval":
        return []
    return list(result.labels) if len(result.labels) < 200 else names_in(result, row.detail)


def _valid_label(project: Project, result: Result, label: str) -> str:
    if result.kind != "interval":
        if label not in result.labels:
            raise Refusal(f"Choose a label from: {listing(result.labels)}.")
        return label
    measure = next((measure for measure in project.study.measures if measure.key == result.key), None)
    number, bounds = as_number(label), measure and measure.bounds
    if number is None or abs(number) >= 1e30 or (bounds and not bounds[0] <= number <= bounds[1]):
        raise Refusal(f"Enter a number from {bounds[0]:g} to {bounds[1]:g}." if bounds else "Enter a number.")
    return str(number)


@transaction.atomic
def decide(
    project: Project,
    item_id: int,
    measure: str,
    label: str,
    *,
    part: str = "",
    note: str = "",
    gold: bool = False,
    by: User | None,
) -> Decision:
    result = current_results(project).filter(key=measure, kind__in=DECIDABLE).first()
    row = result.items.filter(item=item_id, part=part).first() if result else None
    if result is None or row is None:
        raise Refusal("That item has no label to decide on this question. It may need more answers.")
    label, note = _valid_label(project, result, label), note.strip()
    if len(note) > LONGEST_NOTE:
        raise Refusal(f"Keep the note to {LONGEST_NOTE:,} characters.")
    if label != row.label and not note and project.study.adjudication.require_notes_on_override:
        raise Refusal("This study asks for a note when a decision differs from the model's label.")
    unit: dict[str, Any] = {"item_id": item_id, "measure": measure, "part": part}
    was_gold = project.decisions.filter(**unit, gold=True).exists()
    fields = {"label": label, "note": note, "gold": gold, "decided_by": by, "decided_at": timezone.now()}
    decision, _ = project.decisions.update_or_create(**unit, defaults=fields)
    audit.record("item.adjudicated", project, by=by, item=item_id, measure=measure, label=label, gold=gold)
    if gold or was_gold:
        refresh(project)
    return decision


@transaction.atomic
def withdraw_decision(decision: Decision, *, by: User | None) -> None:
    audit.record(
        "item.decision_undone", decision.project, by=by, item=decision.item_id, measure=decision.measure
    )
    decision.delete()
    if decision.gold:
        refresh(decision.project)
