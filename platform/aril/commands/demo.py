import os

import typer

from aril.commands.serve import Port, open_site_at
from aril.console import refusing

app = typer.Typer()

HOST = "127.0.0.1"
# Apart from a real site's home, unless the user names one.
DEMO_HOME = "~/.aril-demo"


@app.command()
def demo(port: Port = 8000) -> None:
    """Serve a ready, simulated study, and print how to sign in."""
    os.environ["ARIL_HOME"] = os.environ.get("ARIL_HOME") or DEMO_HOME
    typer.echo("Preparing a simulated study...")
    open_site_at(HOST, port)
    from django.conf import settings
    from django.urls import reverse

    from accounts.errors import Refusal
    from aril.demo.setup import EMAIL, demo_project, new_password
    from aril.processes import require_free_port, serve_site
    from assignment.links import create_link, shared_link

    require_free_port(HOST, port)
    with refusing(Refusal):
        project = demo_project()
    link = shared_link(project) or create_link(project, by=None)
    greeting = f"""
See the results:  {settings.SITE_URL}{reverse("aggregation:overview", args=[project.slug])}
  Email:          {EMAIL}
  Password:       {new_password(project)}

Label some items: {link.url}

The data is in {settings.ARIL_HOME}. Delete that folder to start afresh. Ctrl+C stops the demo."""
    serve_site(HOST, port, processes=None, worker=True, greeting=greeting)
