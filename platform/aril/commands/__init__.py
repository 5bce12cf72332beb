"""One module for each family of commands. Each has a `typer.Typer` named `app`."""
