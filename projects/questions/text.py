from collections.abc import Iterator, Sequence
from typing import Any, Literal, Self

from django.utils.safestring import SafeString
from pydantic import AliasChoices, Field

from projects.questions.base import Question, Requirement, View
from projects.questions.labels import Label, Labels
from projects.questions.markup import phrase
from projects.questions.rows import Rows
from projects.questions.values import AnswerError, ItemLike, Measure, Observation, Value
from projects.questions.wording import gettext
from projects.schema import Reader, folded, is_on

LONGEST = 20_000


class Text(Rows):
    """Free text, in one box or in several named ones."""

    template = "questions/text.html"
    passed_over = Rows.passed_over | {"cols"}

    annotation_type: Literal["text"] = "text"
    labels: Labels = Field((), description="A box for each of these, instead of one.")
    multiline: bool = Field(
        False, description="A box of several lines. `textarea: {on: true}` means the same."
    )
    lines: int = Field(
        3, ge=1, le=100, validation_alias=AliasChoices("rows", "lines"), serialization_alias="rows",
        description="The height of such a box.",
    )  # fmt: skip
    placeholder: str = Field("", description="A hint inside the empty box.")
    min_chars: int = Field(
        0, ge=0, validation_alias=AliasChoices("min_chars", "min_length"), description="The shortest answer."
    )
    max_chars: int = Field(
        LONGEST,
        ge=1,
        le=10 * LONGEST,
        validation_alias=AliasChoices("max_chars", "max_length"),
        description="The longest answer.",
    )
    show_char_count: bool = Field(False, description="Counts the characters as they are typed.")
    collapsible: bool = Field(False, description="Folds the box away until it is wanted.")
    allow_paste: bool = Field(True, description="`false` asks the browser to refuse pasted text.")

    @classmethod
    def reshape(cls, data: Any, reader: Reader | None) -> Any:
        data = super().reshape(data, reader)
        if isinstance(data, dict) and is_on(area := data.pop("textarea", None)):
            data["multiline"] = True
            if isinstance(area, dict) and "rows" in area:
                data["rows"] = area["rows"]
        return data

    def rows(self, item: ItemLike | None) -> Sequence[Label]:
        return self.labels

    @property
    def has_rows(self) -> bool:
        return bool(self.labels)

    def coerce_one(self, raw: Any, row: str) -> Value:
        if not isinstance(raw, str | int | float):
            raise AnswerError("The answer must be text.")
        # PostgreSQL cannot store a NUL, and browsers post every line break as CRLF.
        text = str(raw).replace("\r\n", "\n").replace("\0", "").strip()
        if len(text) < self.min_chars:
            raise AnswerError(gettext("Write at least %(least)s characters.") % {"least": self.min_chars})
        if len(text) > self.max_chars:
            raise AnswerError(gettext("Write at most %(most)s characters.") % {"most": self.max_chars})
        return text

    def matches_one(self, value: Value, expected: Value) -> bool:
        return folded(str(value or "")) == folded(str(expected))

    def measures(self) -> tuple[Measure, ...]:
        return tuple(self.measure("text", label.name) for label in self.labels) or (self.measure("text"),)

    def observe(self, value: Value, item: ItemLike | None = None) -> Iterator[Observation]:
        return (Observation(*cell) for cell in self.to_cells(value))

    def context(self, view: View) -> dict[str, Any]:
        boxes = [
            {"label": label, "field": self.field(n), "value": self.entry_of(view, n)}
            for n, label in enumerate(self.labels)
        ] or [{"field": self.field(), "value": self.entry_of(view)}]
        return {"boxes": boxes, "filled": any(box["value"] for box in boxes)}


class Remark(Text):
    """The box that another question brings with it. It is shown whenever that question is."""

    parent: str
    part: Literal["free_response", "justification"]

    @classmethod
    def after(
        cls, question: Question, part: str, wording: str, *, required: bool = False, **more: Any
    ) -> Self:
        given = {
            "name": f"{question.name}.{part}",
            "description": wording,
            "parent": question.name,
            "part": part,
            "display_logic": question.display_logic,
            "label_requirement": Requirement(required=required),
        }
        return cls.model_validate(given | more)

    @property
    def heading(self) -> SafeString:
        usual = gettext("Something else") if self.part == "free_response" else gettext("Why?")
        return phrase(self.description or usual)
