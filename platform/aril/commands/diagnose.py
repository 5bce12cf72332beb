"""`aril diagnose`: how a rating scale was used."""

import json
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from aril.console import fail, refusing

if TYPE_CHECKING:
    from crowdstats.diagnostics import Finding

app = typer.Typer()
FILE = "The file"
PEOPLE_SHOWN = 10


@app.command()
def diagnose(
    ratings: Annotated[Path, Argument(help="A table with the columns item, annotator and rating.")],
    rating_col: Annotated[
        list[str] | None, Option("--rating-col", "--label-col", help="A column of ratings. May be repeated.")
    ] = None,
    scale: Annotated[
        tuple[float, float] | None, Option(metavar="MIN MAX", help="The ends of the scale.")
    ] = None,
    step: Annotated[float | None, Option(help="The distance between the scale's points.")] = None,
    opposite: Annotated[
        list[str] | None, Option(metavar="REVERSED=PLAIN", help="A reverse-worded question and its twin.")
    ] = None,
    order_col: Annotated[str | None, Option(help="Times or numbers that give each person's order.")] = None,
    side_col: Annotated[str | None, Option(help="Pairs: the side chosen (left, right or tie).")] = None,
    swapped_col: Annotated[str | None, Option(help="Pairs: whether the sides were swapped.")] = None,
    item_col: Annotated[str | None, Option(help="The column of items.", rich_help_panel=FILE)] = None,
    annotator_col: Annotated[
        str | None, Option(help="The column of annotators.", rich_help_panel=FILE)
    ] = None,
    scheme: Annotated[
        list[str] | None, Option(help="In an export, the question.", rich_help_panel=FILE)
    ] = None,
    encoding: Annotated[str | None, Option(help="Such as windows-1252.", rich_help_panel=FILE)] = None,
    sheet: Annotated[str | None, Option(help="The sheet of a workbook.", rich_help_panel=FILE)] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Look for response styles, drift, anchoring and position bias, and say what would help."""
    from crowdstats import StatsError
    from crowdstats.diagnostics.reading import Layout, diagnose_file
    from tabular import ReadOptions, TableError

    pairs = [text.partition("=")[::2] for text in opposite or ()]
    if not all(reverse and plain and reverse != plain for reverse, plain in pairs):
        fail("--opposite takes two different questions, such as --opposite awkward=fluent.")
    layout = Layout(
        item=item_col,
        annotator=annotator_col,
        ratings=tuple(rating_col or ()),
        questions=tuple(scheme or ()),
        opposites=dict(pairs),
        ends=scale,
        step=step,
        order=order_col,
        side=side_col,
        swapped=swapped_col,
        options=ReadOptions(encoding=encoding, sheet=sheet),
    )
    with refusing(StatsError, TableError):
        findings, notes = diagnose_file(ratings, layout)
    if as_json:
        typer.echo(
            json.dumps({"findings": [finding.as_dict() for finding in findings], "notes": notes}, indent=2)
        )
        return
    for note in notes:
        typer.echo(note, err=True)
    for question, group in groupby(sorted(findings, key=lambda f: f.question), lambda f: f.question):
        typer.secho(question, bold=True)
        for finding in group:
            typer.echo("\n      ".join(_lines(finding)))


def _lines(finding: "Finding") -> list[str]:
    mark = "!" if finding.notable else "?" if finding.status == "unchecked" else " "
    lines = [f"  {mark} {finding.title}: {finding.text}"]
    lines += ["".join(f"{cell:16}" for cell in row).rstrip() for row in finding.table if finding.notable]
    if finding.people and finding.status != "found":
        lines.append("That is fine overall, but some people stand out.")
    lines += [f"{person.annotator}: {person.text}" for person in finding.people[:PEOPLE_SHOWN]]
    if len(finding.people) > PEOPLE_SHOWN:
        lines.append(f"And {len(finding.people) - PEOPLE_SHOWN:,} more; --json lists all.")
    return [*lines, f"What would help: {finding.remedy}"] if finding.notable else lines
