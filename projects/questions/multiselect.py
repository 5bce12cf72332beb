from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import Field

from projects.questions.base import Posted
from projects.questions.choice import Choice
from projects.questions.labels import find_label, names_of
from projects.questions.values import (
    NOTHING,
    AnswerError,
    Cell,
    ItemLike,
    Measure,
    Observation,
    Value,
    structured,
)
from projects.questions.wording import gettext


class Multiselect(Choice):
    """Any number of options. Each option is analysed as its own yes-or-no question."""

    template = "questions/choices.html"
    blank_is_an_answer = True

    annotation_type: Literal["multiselect"] = "multiselect"
    horizontal: bool = Field(False, description="Puts the options in a row where there is room.")
    min_selections: int = Field(0, ge=0, description="The fewest ticks, if there are any.")
    max_selections: int | None = Field(None, ge=1, description="The most ticks.")

    def coerce(self, raw: Any, item: ItemLike | None = None) -> Value:
        offered = self.offered(item)
        if raw not in names_of(offered):
            raw = [] if raw in (NOTHING, "") else structured(raw)
        ticked = {find_label(one, offered) for one in (raw if isinstance(raw, list | tuple) else [raw])}
        return [label.name for label in offered if label.name in ticked]

    def parse(self, posted: Posted, item: ItemLike | None) -> Value:
        ticked = self.coerce(list(posted.get(self.field(), ())), item)
        for label in self.options if len(ticked) > 1 else ():
            if label.exclusive and label.name in ticked:
                message = gettext("“%(option)s” cannot be chosen with other options.")
                raise AnswerError(message % {"option": self.wording(label.name)})
        if 0 < len(ticked) < self.min_selections:
            raise AnswerError(gettext("Choose at least %(least)s.") % {"least": self.min_selections})
        if self.max_selections and len(ticked) > self.max_selections:
            raise AnswerError(gettext("Choose at most %(most)s.") % {"most": self.max_selections})
        return ticked

    def to_post(self, value: Value, item: ItemLike | None = None) -> dict[str, list[str]]:
        return {self.field(): list(value)}

    def matches(self, value: Value, expected: Value) -> bool:
        return set(value or ()) == set(expected)

    def describe(self, value: Value) -> str:
        return ", ".join(map(self.wording, value)) or gettext("None of the options")

    def to_cells(self, value: Value) -> list[Cell]:
        return [Cell(self.name, label) for label in value or [NOTHING]]

    def from_cells(self, cells: Sequence[tuple[str, str]], item: ItemLike | None = None) -> Value:
        self.refuse_parts(cells)
        return self.coerce([label for _, raw in cells for label in self.coerce(raw, item)], item)

    def measures(self) -> tuple[Measure, ...]:
        return tuple(self.measure("nominal", label.name, labels=("no", "yes")) for label in self.options)

    def observe(self, value: Value, item: ItemLike | None = None) -> Iterator[Observation]:
        for label in self.offered(item):
            yield Observation(f"{self.name}.{label.name}", "yes" if label.name in value else "no")
