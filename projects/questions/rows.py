"""What the types with several rows share. Their value maps each row's name to its answer."""

from collections.abc import Mapping, Sequence
from typing import Any

from projects.questions.base import Posted, Question, View
from projects.questions.labels import Label, find_label
from projects.questions.markup import plain
from projects.questions.values import AnswerError, Cell, ItemLike, Value, is_blank, structured
from projects.questions.wording import gettext


class Rows(Question):
    """A type that has no rows in some of its forms then behaves like a question with one answer."""

    def rows(self, item: ItemLike | None) -> Sequence[Label]:
        raise NotImplementedError

    @property
    def has_rows(self) -> bool:
        return True

    def coerce_one(self, raw: Any, row: str) -> Value:
        raise NotImplementedError

    def completed(self, answers: dict[str, Value], item: ItemLike | None) -> Value:
        """Check the rows together."""
        return answers

    def coerce(self, raw: Any, item: ItemLike | None = None) -> Value:
        if not self.has_rows:
            return self.coerce_one(raw, "")
        raw = structured(raw)
        if not isinstance(raw, Mapping):
            raise AnswerError("The question has several rows. Give an answer for each, by its name.")
        rows = self.rows(item)
        # Without the item, rows that come from it cannot be checked.
        given = {find_label(row, rows) if rows else row: one for row, one in raw.items() if not is_blank(one)}
        names = [row.name for row in rows if row.name in given] if rows else given
        return self.completed({name: self.coerce_one(given[name], name) for name in names}, item)

    def parse(self, posted: Posted, item: ItemLike | None) -> Value:
        if not self.has_rows:
            return super().parse(posted, item)
        rows = self.rows(item)
        given = {row.name: raw for n, row in enumerate(rows) if (raw := self.entry(posted, n))}
        if not given:
            return None
        value = self.coerce(given, item)
        if self.required and len(value) < len(rows):
            raise AnswerError(gettext("Answer every row."))
        return value

    def to_post(self, value: Value, item: ItemLike | None = None) -> dict[str, list[str]]:
        if not self.has_rows:
            return super().to_post(value, item)
        rows = enumerate(self.rows(item))
        return {self.field(n): [str(value[row.name])] for n, row in rows if row.name in value}

    def matches(self, value: Value, expected: Value) -> bool:
        if not self.has_rows:
            return self.matches_one(value, expected)
        return all(self.matches_one((value or {}).get(row), one) for row, one in expected.items())

    def matches_one(self, value: Value, expected: Value) -> bool:
        return bool(value == expected)

    def describe(self, value: Value) -> str:
        if not self.has_rows:
            return str(value)
        return "; ".join(f"{plain(row)}: {one}" for row, one in value.items())

    def to_cells(self, value: Value) -> list[Cell]:
        if not self.has_rows:
            return super().to_cells(value)
        return [Cell(f"{self.name}.{row}", str(one)) for row, one in value.items()]

    def from_cells(self, cells: Sequence[tuple[str, str]], item: ItemLike | None = None) -> Value:
        if not self.has_rows or all(scheme == self.name for scheme, _ in cells):
            return super().from_cells(cells, item)
        given: dict[str, str] = {}
        for scheme, raw in cells:
            row = scheme.removeprefix(f"{self.name}.")
            if given.setdefault(row, raw) != raw:
                raise AnswerError(f"{row!r} takes one answer, and there are several. Keep one.")
        return self.coerce(given, item)

    def grid_row(self, row: Label, part: int, scale: Sequence[Label], view: View) -> dict[str, Any]:
        return {
            "label": row,
            "part": part,
            "field": self.field(part),
            "choices": self.choices(scale, view, part),
        }
