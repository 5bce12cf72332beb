"""The `aril` command. Commands import their heavy dependencies when they run, so that it starts at once."""

from importlib import import_module
from pkgutil import iter_modules

import typer

from aril import commands

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def describe() -> None:
    """Annotation studies that tell honest disagreement from spam."""


for module in iter_modules(commands.__path__):
    app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)


def main() -> None:
    app(prog_name="aril")
