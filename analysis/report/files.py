"""A stored report as a file that needs nothing else."""

import re
from collections.abc import Iterator
from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header

from accounts.models import User
from analysis.models import Analysis
from analysis.report.blocks import Block
from projects import audit

_MARKUP = re.compile(r"[\\`*\[\]>|#~&$@]|<(?! )|(?<![^\W_])_|_(?![^\W_])|(?<=:)/(?=/)|(?<=www)\.")
_LIST_MARK = re.compile(r"^(\d*)([-+.)=])(?=\s|[-=]|$)")


def written(analysis: Analysis, form: str, *, by: User | None) -> str:
    report: dict[str, Any] = analysis.result or {}
    audit.record("report.downloaded", analysis.project, by=by, analysis=analysis.pk)
    if form == "html":
        return render_to_string("analysis/report_file.html", {"report": report})
    return as_markdown(report)


def as_file(analysis: Analysis, form: str, *, by: User | None) -> HttpResponse:
    name = f"{analysis.project.slug}-report.{'html' if form == 'html' else 'md'}"
    response = HttpResponse(written(analysis, form, by=by), content_type=f"text/{form}; charset=utf-8")
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response


def as_markdown(report: dict[str, Any]) -> str:
    parts = [f"# {escaped(report['title'])}", escaped(report["subtitle"])]
    for section in report["sections"]:
        parts.append(f"## {escaped(section['title'])}")
        parts += ("\n".join(_lines(block)) for block in section["blocks"])
    return "\n\n".join(filter(None, parts)) + "\n"


def escaped(text: str) -> str:
    """Users' text stays text, on one line."""
    return _LIST_MARK.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def _lines(block: Block) -> Iterator[str]:
    match block["kind"]:
        case "heading":
            yield f"### {escaped(block['text'])}"
        case "paragraph":
            yield escaped(block["text"])
        case "list":
            yield from (f"- {escaped(entry)}" for entry in block["entries"])
        case "facts":
            yield from (f"- **{escaped(name)}:** {escaped(value)}" for name, value in block["pairs"])
        case "table":
            head, *rows = ([escaped(cell) for cell in row] for row in block["rows"])
            yield from (f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))
