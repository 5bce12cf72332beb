"""What every command shares. Nothing here loads Django until `open_site` is called."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer


def fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)


@contextmanager
def refusing(*errors: type[Exception]) -> Iterator[None]:
    """Turn the named errors, whose messages are written for users, into a message and exit code 1."""
    try:
        yield
    except errors as error:
        fail(str(error))
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def load_django() -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "aril.settings")
    with refusing(ImproperlyConfigured):
        django.setup()


@contextmanager
def using_database() -> Iterator[None]:
    from django.db import OperationalError

    from aril.database import SiteError

    try:
        with refusing(SiteError):
            yield
    except OperationalError as error:
        reason = str(error).splitlines()[0]
        fail(
            f"The database cannot be used: {reason}\nCheck DATABASE_URL, its server and the free disk space."
        )


def open_site() -> None:
    """Load Django and bring the database up to date, so that a command works on an empty ARIL_HOME."""
    load_django()
    from aril.database import migrate

    with using_database():
        migrate()
