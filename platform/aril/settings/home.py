"""The folder that holds a site's own files, and the secret key kept there."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.exceptions import ImproperlyConfigured
from environ import Env

env = Env()

HOME = Path(env.str("ARIL_HOME", default="") or "~/.aril").expanduser().resolve()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
_KEY_FILE = HOME / "secret_key"


def one_of(variable: str, *choices: str, default: str) -> str:
    written: str = env.str(variable, default="").lower() or default
    if written not in choices:
        raise ImproperlyConfigured(f"{variable} is {written!r}. Choose from: {', '.join(choices)}.")
    return written


def store_secret_key(key: str) -> None:
    """Unless there is one. Linking a finished file lets processes that start together agree on a key."""
    with NamedTemporaryFile("w", dir=HOME) as draft, suppress(FileExistsError):
        draft.write(key)
        draft.flush()
        os.fsync(draft.fileno())
        _KEY_FILE.hardlink_to(draft.name)


def replace_secret_key(key: str) -> None:
    _KEY_FILE.unlink(missing_ok=True)
    store_secret_key(key)


def stored_secret_key() -> str:
    if not _KEY_FILE.exists():
        store_secret_key(secrets.token_urlsafe(50))
    return _KEY_FILE.read_text().strip()
