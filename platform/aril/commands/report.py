"""`aril report`: a project's study report as a file."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from aril.console import fail, refusing
from aril.exchanging import project_named

app = typer.Typer()
FORMS = {".html": "html", ".htm": "html", ".md": "markdown"}


@app.command()
def report(
    slug: Annotated[str, Argument(help="The project.")],
    out: Annotated[Path, Option(help="The file to write, ending in .html or .md.")],
    survey_answers: Annotated[
        bool, Option("--survey-answers", help="Include comparisons between groups of annotators.")
    ] = False,
) -> None:
    """Write the study report: design, sample, quality control, findings and a methods paragraph."""
    form = FORMS.get(out.suffix.lower()) or fail("--out must end in .html or .md.")
    project = project_named(slug)
    from accounts.errors import Refusal
    from analysis import runs
    from analysis.report.files import written
    from jobs.running import wait_for
    from projects.access import Can

    permissions = [Can.SEE_SURVEY_ANSWERS] * survey_answers
    with refusing(Refusal):
        analysis = runs.start_report(project, by=None, permissions=permissions)
        wait_for(project.jobs.get(pk=analysis.job_id or 0))
        analysis = project.analyses.get(pk=analysis.pk)
        if analysis.error:
            fail(analysis.error)
        out.write_text(
            written(runs.opened(analysis, by=None, permissions=permissions), form, by=None), "utf-8"
        )
    typer.echo(f"Wrote {out}.")
