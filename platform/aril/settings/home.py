"""The folder that holds a site's own files, and the secret key kept there."""

import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from environ import Env

env = Env()

HOME = Path(env.str("ARIL_HOME", default="") or "~/.aril").expanduser().resolve()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)


def stored_secret_key() -> str:
    path = HOME / "secret_key"
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one key.
        with NamedTemporaryFile("w", dir=HOME) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text().strip()
