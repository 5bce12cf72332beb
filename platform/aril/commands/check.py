from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from aril.console import refusing

app = typer.Typer()


@app.command()
def check(study: Annotated[Path, typer.Argument(metavar="STUDY.yaml", help="The study file.")]) -> None:
    """Check a study and its files, and give advice on its design. Writes nothing."""
    from projects.definition import StudyFileError
    from projects.definition.checking import check_study
    from tabular import TableError

    with refusing(StudyFileError, TableError):
        checked = check_study(study)
    for heading, entries in (("Notices", checked.notices), ("Advice", checked.advice)):
        if entries:
            typer.echo("\n".join([f"{heading}:", *(f"  {entry}" for entry in entries), ""]))
    definition = checked.loaded.study
    counts = {
        "item": checked.items,
        "question": sum(bool(question.measures()) for question in definition.annotation_schemes),
        "survey question": len(definition.survey_questions),
        **Counter(f"{item.kind} item" for item in checked.loaded.special_items),
        "media file": checked.media,
    }
    found = [f"{n:,} {what}{'s' * (n != 1)}" for what, n in counts.items() if n or what == "item"]
    typer.echo(f"{definition.name} would run: {', '.join(found)}.")
