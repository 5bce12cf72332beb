"""The few kinds of block that a report is made of. All their strings are plain text, except a chart's."""

from collections.abc import Iterable, Sequence
from typing import Any

from projects.charts import Chart

Block = dict[str, Any]


def heading(text: str) -> Block:
    return {"kind": "heading", "text": text}


def paragraph(*sentences: str) -> Block:
    return {"kind": "paragraph", "text": " ".join(filter(None, sentences))}


def bullets(entries: Iterable[str]) -> Block:
    return {"kind": "list", "entries": list(entries)}


def facts(pairs: Iterable[tuple[str, str]]) -> Block:
    return {"kind": "facts", "pairs": [list(pair) for pair in pairs]}


def table(title: str, rows: Sequence[Sequence[str]]) -> Block:
    """The first row names the columns."""
    return {"kind": "table", "title": title, "rows": [list(row) for row in rows]}


def chart(drawn: Chart) -> Block:
    """Markdown leaves it out, so its numbers belong in a table too."""
    return {"kind": "chart", "svg": str(drawn.svg)}
