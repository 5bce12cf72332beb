"""A JSON array of objects, or JSON Lines, as a table."""

from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any

from tabular import limits
from tabular.cells import as_text, tidy
from tabular.errors import quoted
from tabular.headers import loose
from tabular.jsonstream import JsonValues
from tabular.source import TextFile
from tabular.table import Record, Row, Table


class JsonTable(Table):
    format = "json"

    def __init__(self, text: TextFile, expect: Collection[str]) -> None:
        super().__init__(text.file, text.name)
        self._text, self.encoding, self._expect = text, text.encoding, set(map(loose, expect))
        # A key may first appear in the last record, so the columns take a pass of their own.
        keys: dict[str, Any] = {}
        for count, (_, record) in enumerate(self._objects(), 1):
            keys |= record
            self._check_width(len(keys))
            if count > limits.ROWS:
                raise self._too_many_rows()
        if not keys:
            raise self.error("The file holds no rows. Check that it was saved or exported in full.")
        # Records may spell one key in several ways; keys that share a record are different columns.
        self._renamed = self._spellings(list(keys))
        self.columns = list(dict.fromkeys(self._renamed.get(key, key) for key in keys))

    def _spellings(self, keys: list[str]) -> dict[str, str]:
        first: dict[str, str] = {}
        renamed = {key: name for key in keys if (name := first.setdefault(loose(key), tidy(key))) != key}
        for _, record in self._objects() if renamed else ():
            if len({renamed.get(key, key) for key in record}) < len(record):
                return {}
        return renamed

    def rename(self, position: int, name: str) -> None:
        before = self.columns
        super().rename(position, name)
        changed = {old: new for old, new in zip(before, self.columns, strict=True) if old != new}
        self._renamed = changed | {key: changed.get(old, old) for key, old in self._renamed.items()}

    def _objects(self) -> Iterator[Record]:
        values = iter(JsonValues(self._text))
        start = list(islice(values, 2))
        if len(start) == 1 and (inner := self._wrapped(start[0][1])):
            start = [(start[0][0], each) for each in inner]
        for line, value in chain(start, values):
            if not isinstance(value, dict):
                raise self.error(
                    f'Each row must be an object, like {{"id": "1", "text": "..."}}, '
                    f"but this is {quoted(as_text(value) or 'null')}.",
                    line,
                )
            if value:
                yield line, value

    def _wrapped(self, value: Any) -> list[Any] | None:
        """The rows of a file like {"data": [...]}."""
        if not isinstance(value, dict) or self.name.lower().endswith((".jsonl", ".ndjson")):
            return None
        lists = [each for each in value.values() if isinstance(each, list) and each]
        tables = [each for each in lists if isinstance(each[0], dict)]
        is_row = any(loose(key) in self._expect for key in value) and len(value) > 1
        return tables[0] if len(tables) == 1 and not is_row else None

    def records(self) -> Iterator[Record]:
        if not (renamed := self._renamed):
            return self._objects()
        return ((line, {renamed.get(k, k): v for k, v in row.items()}) for line, row in self._objects())

    def raw_rows(self) -> Iterator[Row]:
        columns = self.columns
        for line, record in self.records():
            yield line, list(map(as_text, map(record.get, columns)))
