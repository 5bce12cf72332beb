"""Copies of an SQLite database from before a migration. They hold survey answers, so they do not stay."""

import time
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection

KEPT_FOR = timedelta(days=7)


def _folder() -> Path:
    return Path(settings.ARIL_HOME, "before-migration")


def copy_database(name: str) -> None:
    _folder().mkdir(mode=0o700, exist_ok=True)
    draft = _folder() / "unfinished.sqlite3"
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(draft)])
        draft.replace(draft.with_stem(name))
    finally:
        draft.unlink(missing_ok=True)


def discard_copies(older_than: timedelta | None = None) -> None:
    for copy in _folder().glob("*.sqlite3"):
        if older_than is None or copy.stat().st_mtime < time.time() - older_than.total_seconds():
            copy.unlink(missing_ok=True)
