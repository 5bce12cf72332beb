"""Storage on disk for what has been read but not yet written, so that memory does not grow with the file."""

import pickle
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, Any, Generic, TypeVar

T = TypeVar("T")


@contextmanager
def scratch_database() -> Iterator[sqlite3.Connection]:
    """A private database whose file is gone when it closes, or when the process dies."""
    with closing(sqlite3.connect("", isolation_level=None)) as database:
        database.executescript(
            "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF; PRAGMA cache_size=-48000; BEGIN"
        )
        yield database


class Spool(Generic[T]):
    """A list that is appended to, and then read from its start."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._count = file, 0

    def __len__(self) -> int:
        return self._count

    def append(self, batch: T) -> None:
        pickle.dump(batch, self._file, pickle.HIGHEST_PROTOCOL)
        self._count += 1

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))


@contextmanager
def spooled() -> Iterator[Spool[Any]]:
    with tempfile.TemporaryFile() as file:
        yield Spool(file)
