"""The tables that a project can be exported as."""

from collections.abc import Callable
from dataclasses import dataclass

from exchange.exporting import annotators, answers, items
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
    "items": Entry("Items", "Each item's id, text and other fields.", items.items),
    "checks": Entry(
        "Checks", "Answers to attention checks, gold, training and calibration items.", answers.checks
    ),
    "skips": Entry("Skipped and reported items", "Who passed over which item, and why.", answers.skips),
    "revisions": Entry("Earlier answers", "What answers said before they were changed.", answers.revisions),
}
