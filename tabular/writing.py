"""Writing tables a batch of rows at a time. Text stays text in a spreadsheet, and reads back unchanged."""

import csv
import io
import json
import os
import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any, Literal

from tabular.cells import as_text, guard
from tabular.errors import TableError, quoted
from tabular.signature import our_header
from tabular.source import Source

FORMATS = ("csv", "tsv", "jsonl", "xlsx", "parquet")
_SEPARATORS = {"csv": ",", "tsv": "\t"}
_MAY_NEED_GUARD = re.compile(r"\0[\s'=+\-@]")


@dataclass(frozen=True)
class Field:
    """A column, with its entry in the data dictionary. Only Parquet needs the kind."""

    name: str
    kind: Literal["text", "integer", "number", "boolean", "time"] = "text"
    about: str = ""


def write_table(
    target: Source,
    columns: Sequence[str | Field],
    rows: Iterable[Sequence[Any]],
    *,
    format: str = "",
    exact: bool = False,
) -> int:
    """Write the rows and count them. A path gets the whole table or stays as it was.

    The format comes from the path's ending. `exact` is for ids that programs will join on: see `guard`.
    """
    if not isinstance(target, str | os.PathLike):
        return _write(target, _fields(columns), rows, format or "csv", exact)
    with replacing(Path(target)) as file:
        return _write(file, _fields(columns), rows, format or Path(target).suffix[1:].lower(), exact)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the path's place only if the block ends well."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def stream_table(
    columns: Sequence[str | Field], rows: Iterable[Sequence[Any]], *, format: str = "csv", exact: bool = False
) -> Iterator[bytes]:
    """CSV, TSV or JSON Lines in pieces, for a streamed response."""
    names = [field.name for field in _fields(columns)]
    if format != "jsonl":
        yield _delimited([names], format, exact)
    yield from _body(names, rows, format, exact)


def _body(names: Sequence[str], rows: Iterable[Sequence[Any]], format: str, exact: bool) -> Iterator[bytes]:
    for batch in _batches(rows, 2000):
        yield _json_lines(names, batch) if format == "jsonl" else _delimited(batch, format, exact)


def _write(
    file: IO[bytes], fields: list[Field], rows: Iterable[Sequence[Any]], format: str, exact: bool
) -> int:
    count = 0

    def counted() -> Iterator[Sequence[Any]]:
        nonlocal count
        for batch in _batches(rows, 2000):
            count += len(batch)
            yield from batch

    if format == "xlsx":
        from tabular.xlsx import write_xlsx

        write_xlsx(file, fields, counted())
    elif format == "parquet":
        from tabular.parquet import write_parquet

        write_parquet(file, fields, _batches(counted(), 20_000))
    elif format in FORMATS:
        names = [field.name for field in fields]
        if format != "jsonl":
            header = our_header([guard(name, exact) for name in names], _SEPARATORS[format])
            file.write(f"{header}\r\n".encode(errors="replace"))
        file.writelines(_body(names, counted(), format, exact))
    else:
        raise TableError(f"{quoted(format)} is not a format. Choose from {', '.join(FORMATS)}.")
    return count


def _fields(columns: Sequence[str | Field]) -> list[Field]:
    return [Field(column) if isinstance(column, str) else column for column in columns]


def _batches(rows: Iterable[Sequence[Any]], size: int) -> Iterator[list[Sequence[Any]]]:
    rows = iter(rows)
    while batch := list(islice(rows, size)):
        yield batch


def _delimited(batch: Sequence[Sequence[Any]], format: str, exact: bool) -> bytes:
    columns = [_cells(values, exact) for values in zip(*batch, strict=True)]
    text = io.StringIO()
    csv.writer(text, delimiter=_SEPARATORS[format]).writerows(zip(*columns, strict=True))
    return text.getvalue().encode(errors="replace")


def _cells(values: Sequence[Any], exact: bool) -> Sequence[Any]:
    """One column of a batch. Most need no work, which a single search shows."""
    kinds = set(map(type, values))
    if kinds <= {int, type(None)}:
        return values
    texts = values if kinds == {str} else list(map(as_text, values))
    if kinds <= {int, float, type(None)} or not _MAY_NEED_GUARD.search("\0" + "\0".join(texts)):
        return texts
    return [guard(text, exact) for text in texts]


def _json_lines(names: Sequence[str], batch: Sequence[Sequence[Any]]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False, default=as_text, separators=(",", ":")).encode
    records = (dict(zip(names, [None if v != v else v for v in row], strict=True)) for row in batch)
    return "".join(f"{encode(record)}\n" for record in records).encode(errors="replace")
