import os
from typing import Annotated

import typer

from aril.console import load_django, open_site

app = typer.Typer()

Host = Annotated[str, typer.Option(help="The address to listen on. Others cannot reach the default.")]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]


def open_site_at(host: str, port: int) -> None:
    os.environ.setdefault("ARIL_URL", f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")
    open_site()


@app.command()
def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    processes: Annotated[
        int | None, typer.Option(min=1, help="Web processes. The default is one a core, up to 4.")
    ] = None,
    worker: Annotated[bool, typer.Option(help="Also run background jobs.")] = True,
) -> None:
    """Update the database, then serve the site and run its background jobs."""
    open_site_at(host, port)
    from django.conf import settings

    from accounts import first_admin
    from aril.processes import serve_site

    greeting = f"Aril is at {settings.SITE_URL}/ (Ctrl+C stops it).\n{first_admin.greeting()}".strip()
    serve_site(host, port, processes=processes, worker=worker, greeting=greeting)


@app.command()
def worker(slots: Annotated[int, typer.Option(min=1, help="Jobs that may run at once.")] = 2) -> None:
    """Run background jobs: through Celery if CELERY_BROKER_URL is set, and otherwise in this process."""
    # A fit should use one core and leave the others to annotators.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    load_django()
    from django.conf import settings

    from aril.processes import celery_command, supervise
    from jobs.worker import Worker

    through_celery = bool(settings.CELERY_BROKER_URL)
    running = Worker(slots=0 if through_celery else slots)
    try:
        supervise([celery_command(slots)] if through_celery else [], running.step)
    finally:
        running.hand_back()
