"""The `aril` command. Commands import their heavy dependencies when they run, so that it starts at once."""

import gc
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
    # Commands make many objects and little cyclic garbage, so frequent collections only cost time.
    gc.set_threshold(100_000, 20, 100)
    app(prog_name="aril")
