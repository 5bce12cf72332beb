"""`aril aggregate`: statistics on a file of labels, with no database and no Django."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from aril.console import fail, refusing
from crowdstats import MaceOptions, Method, Scale, StatsError

app = typer.Typer()

READING, MACE = "Reading the file", "MACE"
LARGE_FILE = 20_000_000  # bytes; from here on, progress is shown in logs too


def _reading(text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(help=text, rich_help_panel=READING, show_default=False)
    return option


@app.command()
def aggregate(
    labels: Annotated[
        Path, typer.Argument(help="A table with a row for each label: item, annotator, label.")
    ],
    out: Annotated[Path, typer.Option(help="The folder for the results.")],
    method: Annotated[Method, typer.Option(help="The model that labels the items.")] = "auto",
    scale: Annotated[Scale, typer.Option(help="Unordered classes, ordered ones, or numbers.")] = "nominal",
    order: Annotated[str, typer.Option(help="Every label, lowest first, between commas.")] = "",
    gold: Annotated[Path | None, typer.Option(help="Known labels for some items: item, label.")] = None,
    group_by: Annotated[
        list[str] | None,
        typer.Option(
            help="A column of LABELS or of --annotators. Repeat it to rank several and use the best."
        ),
    ] = None,
    annotators: Annotated[Path | None, typer.Option(help="A table with a row for each annotator.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="For restarts, shuffles and the bootstrap.")] = 0,
    item_col: Annotated[str | None, _reading("The column of item ids.")] = None,
    annotator_col: Annotated[str | None, _reading("The column of annotator ids.")] = None,
    label_col: Annotated[str | None, _reading("The column of labels.")] = None,
    scheme: Annotated[str | None, _reading("The question to read, if the file answers several.")] = None,
    layout: Annotated[
        str, _reading("long, wide, mace, mturk or label-studio, if the guess is wrong.")
    ] = "auto",
    encoding: Annotated[str | None, _reading("The text encoding, if the guess is wrong.")] = None,
    sheet: Annotated[str | None, _reading("The sheet of a workbook.")] = None,
    num_restarts: Annotated[int, typer.Option(help="The most starts.", rich_help_panel=MACE)] = 10,
    num_iters: Annotated[int, typer.Option(help="The most rounds of one start.", rich_help_panel=MACE)] = 50,
    alpha: Annotated[float, typer.Option(help="The prior count for guessing.", rich_help_panel=MACE)] = 0.5,
    beta: Annotated[float, typer.Option(help="The prior count for knowing.", rich_help_panel=MACE)] = 0.5,
) -> None:
    """Work out labels, competence, spam and group differences from a file. Needs no database."""
    import csv

    import crowdstats
    from crowdstats.files import reading, writing
    from crowdstats.scales import as_number
    from tabular import ReadOptions, TableError
    from tabular.labels import LabelOptions, read_labels

    if annotators and not group_by:
        fail("--annotators needs --group-by, to say which of its columns holds the groups.")
    if out.exists() and not out.is_dir():
        fail(f"{out} is a file. --out takes a folder.")
    for source in filter(None, [labels, gold, annotators]):
        if any(source.resolve() == (out / name).resolve() for name in writing.FILES):
            fail(f"The results would overwrite {source}. Choose another folder with --out.")
    classes = [
        name.strip() for name in next(csv.reader([order.replace("\n", " ")], skipinitialspace=True))
    ] or None
    numeric = scale != "nominal" and all(as_number(name) is not None for name in classes or ())
    with refusing(TableError, StatsError), _progress(labels) as report:
        options = MaceOptions(num_restarts, num_iters, alpha, beta)
        names = LabelOptions(item_col, annotator_col, label_col, scheme, layout)
        table = read_labels(
            labels,
            names,
            extra=group_by or (),
            options=ReadOptions(encoding=encoding, sheet=sheet),
            progress=lambda share: report(f"{READING} ({int(share * 10) * 10}%)"),
        )
        result = crowdstats.aggregate(
            reading.as_coded(table.items),
            reading.as_coded(table.annotators),
            reading.number_column(table, scale) if numeric else reading.as_coded(table.labels),
            method=method,
            scale=scale,
            order=classes,
            known=reading.read_known(gold, table, names, numeric) if gold else None,
            attributes=reading.read_attributes(table, group_by or (), annotators, names),
            seed=seed,
            mace=options,
            progress=report,
        )
        report("Writing the results")
        notes = table.notes + reading.scale_advice(result.classes, scale)
        written = writing.write_result(result, out, notes)
    typer.echo("\n".join([repr(result), *(f"{'Note':11}{note}" for note in notes)]))
    typer.echo(f"{'Wrote':11}{', '.join(written)} in {out}")


@contextmanager
def _progress(source: Path) -> Iterator[Callable[[str], None]]:
    """A spinner on a terminal; otherwise a line for each stage, if the work will be long."""
    if sys.stderr.isatty():
        from rich.console import Console

        with Console(stderr=True).status(READING) as status:
            yield status.update
        return
    shown, long = {""}, source.is_file() and source.stat().st_size > LARGE_FILE

    def report(stage: str) -> None:
        if long and stage not in shown:
            shown.add(stage)
            typer.echo(stage, err=True)

    yield report
