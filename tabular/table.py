"""An open table: its columns, and its rows one at a time."""

import os
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import IO, Any

from tabular import limits
from tabular.cells import tidy
from tabular.errors import TableError, listed, quoted
from tabular.headers import loose
from tabular.numbers import parse_number

Row = tuple[int, list[str]]
Record = tuple[int, dict[str, Any]]


class Table(ABC):
    """Iterating gives `(line, cells)`, with a text for every column and no empty rows. It can be repeated."""

    format: str
    encoding: str | None = None
    decimal_comma = False

    def __init__(self, file: IO[bytes], name: str) -> None:
        self.file, self.name = file, name
        self.size = file.seek(0, os.SEEK_END)
        self.columns: list[str] = []
        self.clean: Callable[[str], str] = tidy
        self.notes: list[str] = []  # what was assumed or passed over, for the user to see

    @abstractmethod
    def raw_rows(self) -> Iterator[Row]:
        """The rows before `clean`, for callers that clean each distinct value once."""

    def __iter__(self) -> Iterator[Row]:
        clean = self.clean
        for line, cells in self.raw_rows():
            yield line, list(map(clean, cells))

    def records(self) -> Iterator[Record]:
        """Rows by column name. JSON and Parquet keep their numbers, lists, objects and exact text."""
        named = list(filter(None, self.columns))
        for name, count in Counter(named).items():
            if count > 1:
                raise self.error(f"{count} columns are called {quoted(name)}. Rename or remove one.")
        clean, columns, unnamed = self.clean, self.columns, len(named) < len(self.columns)
        for line, cells in self.raw_rows():
            if (cleaned := list(map(clean, cells))) != cells:
                cleaned = list(map(_keep_indent, cells, cleaned))
            record = dict(zip(columns, cleaned, strict=True))
            if unnamed:
                del record[""]
            yield line, record

    @property
    def progress(self) -> float:
        """The share of the file read so far."""
        return min(1.0, self.file.tell() / max(1, self.size))

    def find(self, *names: str) -> int | None:
        """The position of the first of these names that is a column, whatever its case and spacing."""
        for name in names:
            matches = self._positions.get(loose(name), [])
            exact = [position for position in matches if self.columns[position] == name]
            if len(exact or matches) > 1:
                raise self.error(f"More than one column is called {quoted(name)}. Rename or remove one.")
            if matches:
                return (exact or matches)[0]
        return None

    def column(self, *names: str, remedy: str = "Rename the column that holds it.") -> int:
        position = self.find(*names)
        if position is None:
            wanted = " or ".join(map(quoted, names[:3]))
            found = listed(filter(None, self.columns))
            raise self.error(f"There is no column {wanted}. The columns are {found}. {remedy}")
        return position

    def rename(self, position: int, name: str) -> None:
        """Give a column a name. One that had the name gives it up."""
        others = [f"{each} (original)" if loose(each) == loose(name) else each for each in self.columns]
        self.columns = [*others[:position], name, *others[position + 1 :]]
        self.__dict__.pop("_positions", None)

    def number(self, text: str) -> float:
        return parse_number(text, decimal_comma=self.decimal_comma)

    def error(self, problem: str, line: int | None = None) -> TableError:
        return TableError(problem, self.name, line)

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(self.columns):
            positions.setdefault(loose(name), []).append(position)
        return positions

    def _check_width(self, width: int) -> None:
        if width > limits.COLUMNS:
            raise self.error(
                f"There are more than {limits.COLUMNS:,} columns. Put each label on its own row."
            )

    def _too_many_rows(self) -> TableError:
        return self.error(f"There are more than {limits.ROWS:,} rows. Split the file.")

    def _too_long(self, line: int) -> TableError:
        return self.error(f"A cell holds more than {limits.CELL_CHARACTERS:,} characters. Shorten it.", line)


def _keep_indent(raw: str, cleaned: str) -> str:
    """In a cell of several lines, such as code, the first line's indent is content."""
    if "\n" in cleaned and raw[0] in " \t":
        return raw[: len(raw) - len(raw.lstrip(" \t"))] + cleaned
    return cleaned
