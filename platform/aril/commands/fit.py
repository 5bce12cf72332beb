from typing import Annotated

import typer

from aril.console import refusing
from aril.exchanging import project_named

app = typer.Typer()


@app.command()
def fit(slug: Annotated[str, typer.Argument(help="The project's address.")]) -> None:
    """Work out a project's results now, and wait for them."""
    project = project_named(slug)
    from accounts.errors import Refusal
    from aggregation.reading import fit_now
    from aggregation.wording import describe_result
    from moderation.reading import describe_flags

    with refusing(Refusal):
        done = fit_now(project)
    typer.echo(
        f"Fitted {done.answers:,} answers from {done.annotators:,} annotators in {done.seconds:.1f} s."
    )
    for result in done.results.all():
        typer.echo(f"{result.key}: {describe_result(result)}")
    typer.echo(describe_flags(project))
