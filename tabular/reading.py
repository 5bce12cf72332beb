"""Opening a table of any format."""

import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from tabular import limits
from tabular.delimited import Delimited
from tabular.errors import TableError
from tabular.jsontable import JsonTable
from tabular.source import ReadOptions, Source, TextFile
from tabular.table import Table

_JSON_START = re.compile(r'\s*(```\w*\s*)?(\[\s*[{\]]|\{\s*")')
_NOT_TABLES = {
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\x1f\x8b": "compressed with gzip",
    b"SQLite format": "a database",
    b"{\\rtf": "rich text",
}


@contextmanager
def open_table(
    source: Source, *, name: str = "", expect: Collection[str] = (), options: ReadOptions | None = None
) -> Iterator[Table]:
    """Open a CSV, TSV, JSON, JSON Lines, Excel or Parquet file. Its content says which.

    `expect` holds column names that the caller will look for. They pick out the header from titles above it,
    and the right sheet of a workbook. `name` is what messages call the file.
    """
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            name = name or Path(source).name
            file = stack.enter_context(_open(Path(source)))
        else:
            name, file = name or Path(str(getattr(source, "name", "") or "The file")).name, source
        if not file.seekable():
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(file, copy)
            file = copy
        table = _table(stack, file, name, expect, options or ReadOptions())
        if table.encoding and not table.encoding.startswith("utf"):
            table.notes.append(f"{name}: read as {table.encoding}. If letters look wrong, name the encoding.")
        yield table


def _open(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        raise TableError(f"{error.strerror}. Check the file's name and folder.", str(path)) from None


def _table(
    stack: ExitStack, file: IO[bytes], name: str, expect: Collection[str], options: ReadOptions
) -> Table:
    if file.seek(0, os.SEEK_END) > limits.FILE_BYTES:
        raise TableError(f"The file is larger than {limits.FILE_BYTES // limits.MB:,} MB. Split it.", name)
    file.seek(0)
    start = file.read(16)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from tabular.workbook import Workbook

        return Workbook(file, name, expect, options, stack.enter_context(tempfile.TemporaryFile()))
    if start.startswith(b"PAR1\x15"):
        from tabular.parquet import Parquet

        return Parquet(file, name)
    for mark, kind in _NOT_TABLES.items():
        if start.startswith(mark):
            raise TableError(f"This file is {kind}. Give a CSV, TSV, JSON, Excel or Parquet file.", name)
    text = TextFile(file, name, options.encoding)
    if name.lower().endswith((".json", ".jsonl", ".ndjson")) or _JSON_START.match(next(text.blocks(), "")):
        return JsonTable(text, expect)
    return Delimited(text, expect, options.header)
