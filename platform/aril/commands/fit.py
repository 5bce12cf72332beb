from typing import Annotated

import typer

from aril.console import fail, open_site, refusing

app = typer.Typer()


@app.command()
def fit(slug: Annotated[str, typer.Argument(help="The project's address.")]) -> None:
    """Work out a project's results now, and wait for them."""
    open_site()
    from accounts.errors import Refusal
    from aggregation.reading import fit_now
    from aggregation.wording import describe_result
    from moderation.reading import describe_flags
    from projects.models import Project

    projects = Project.objects.filter(deleted_at=None)
    project = projects.filter(slug=slug).first()
    if project is None:
        known = ", ".join(projects.order_by("slug").values_list("slug", flat=True)[:20])
        fail(f"There is no project {slug!r}. " + (f"Choose from: {known}." if known else "Create one first."))
    with refusing(Refusal):
        done = fit_now(project)
    typer.echo(
        f"Fitted {done.answers:,} answers from {done.annotators:,} annotators in {done.seconds:.1f} s."
    )
    for result in done.results.all():
        typer.echo(f"{result.key}: {describe_result(result)}")
    typer.echo(describe_flags(project))
