"""The tables that a project can be exported as."""

from collections.abc import Callable
from dataclasses import dataclass

from aggregation import tables
from exchange.exporting import annotators, answers, items
from exchange.exporting.results import from_fit
from exchange.exporting.scope import Scope, Sheet

FORMATS = {"csv": "CSV", "xlsx": "Excel", "jsonl": "JSON Lines", "parquet": "Parquet"}


@dataclass(frozen=True)
class Entry:
    title: str
    about: str
    sheet: Callable[[Scope], Sheet]
    # A full export leaves out other tables when they have no rows.
    always: bool = False
    # People's survey answers can be worked out from it.
    sensitive: bool = False


TABLES = {
    "annotations": Entry(
        "Every person's labels",
        "A row for each item, annotator and question.",
        answers.annotations,
        always=True,
    ),
    "annotators": Entry(
        "Annotators", "Each person's status, competence and time.", annotators.annotators, always=True
    ),
    "labels": Entry(
        "Aggregated labels",
        "One label for each item and question, with its confidence.",
        from_fit(tables.LABELS, tables.labels),
    ),
    "soft_labels": Entry(
        "Soft labels",
        "The share of honest opinion for each label of each item.",
        from_fit(tables.SOFT_LABELS, tables.soft_labels),
    ),
    "groups": Entry(
        "Labels by group",
        "Each survey group's label for each item.",
        from_fit(tables.GROUP_LABELS, tables.group_labels),
        sensitive=True,
    ),
    "scores": Entry(
        "Scores",
        "What pairs, rankings and best-worst tuples say of the things compared.",
        from_fit(tables.SCORES, tables.scores),
    ),
    "items": Entry("Items", "Each item's id, text and other fields.", items.items),
    "checks": Entry(
        "Checks", "Answers to attention checks, gold, training and calibration items.", answers.checks
    ),
    "skips": Entry("Skipped and reported items", "Who passed over which item, and why.", answers.skips),
    "revisions": Entry("Earlier answers", "What answers said before they were changed.", answers.revisions),
}
