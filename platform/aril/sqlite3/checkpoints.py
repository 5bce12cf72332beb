"""Copying the write-ahead log into the database while nobody can write.

SQLite's own checkpoints run beside other connections' commits. Before 3.51.3, a commit that restarts the log
just as one begins can be lost (the "WAL-reset bug"). So they are off, and ours hold the write lock.
"""

import os
import sqlite3
import threading
import time
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

# SQLite cuts the log back to this size when it restarts it, so a larger one has pages to copy.
LOG_LIMIT = 16 << 20
POLL_SECONDS = 0.2

# A child process must not inherit a connection that holds a lock.
_working = threading.Lock()
os.register_at_fork(
    before=_working.acquire, after_in_parent=_working.release, after_in_child=_working.release
)


def connect(database: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{database.as_uri()}?mode=rw", uri=True, timeout=1, isolation_level=None))


def checkpoint(database: Path) -> None:
    # Two connections, because one cannot checkpoint inside its own transaction. PASSIVE waits for no reader.
    with _working, connect(database) as guard, connect(database) as copier:
        guard.execute("BEGIN IMMEDIATE")
        copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


def keep_log_short(database: Path) -> None:
    log, copied_at = Path(f"{database}-wal"), 0
    while True:
        time.sleep(POLL_SECONDS)
        # No log, a busy database or a full disk: the log keeps everything until the next try.
        with suppress(FileNotFoundError, sqlite3.OperationalError):
            state = log.stat()
            if state.st_size > LOG_LIMIT and state.st_mtime_ns != copied_at:
                checkpoint(database)
                copied_at = state.st_mtime_ns


@cache
def watch(database: Path) -> None:
    threading.Thread(target=keep_log_short, args=[database], daemon=True).start()
