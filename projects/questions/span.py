import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from pydantic import Field
from pydantic_core import to_json

from projects.questions.base import Posted, Question, View
from projects.questions.labels import Label, Labels, find_label, names_of
from projects.questions.likert import bad_text
from projects.questions.shown import as_lines
from projects.questions.values import (
    NOTHING,
    AnswerError,
    Cell,
    ItemLike,
    Measure,
    Observation,
    Value,
    as_number,
    field_of,
    structured,
)
from projects.questions.wording import gettext
from projects.schema import Reader

MOST_SPANS = 2000
_MOST_CHARACTERS = 100_000_000
_NUMBERED = re.compile(r"(.*) #([0-9]{1,6})")


class Span(Question):
    """Stretches of the text, each with a label. `text[start:end]`, in code points, is the stretch."""

    template = "questions/span.html"
    blank_is_an_answer = True
    passed_over = Question.passed_over | {"columns", "show_span_labels", "title", "displaying_score"}

    annotation_type: Literal["span"] = "span"
    labels: Labels = Field(min_length=1, description="The labels.")
    target_field: str = Field("", description="The item's field to mark, if not its main text.")
    field_label: str = Field("", description="A heading for that text. By default, its label in the display.")
    bad_text_label: str = Field("", description="A box to tick when there is nothing to mark.")

    @classmethod
    def reshape(cls, data: Any, reader: Reader | None) -> Any:
        return bad_text(super().reshape(data, reader))

    @property
    def options(self) -> tuple[Label, ...]:
        return self.labels

    @property
    def item_fields(self) -> tuple[str, ...]:
        return (self.target_field,) if self.target_field else ()

    def text_of(self, item: ItemLike | None) -> str:
        if item is None:
            return ""
        found = field_of(item, self.target_field) if self.target_field else None
        # A mapping's order is not kept by every database, so offsets into it would not be either.
        if isinstance(found, Mapping):
            found = dict(sorted(found.items()))
        return item.text if found is None else as_lines(found)

    def coerce(self, raw: Any, item: ItemLike | None = None) -> Value:
        raw = [] if raw in (NOTHING, "") else structured(raw)
        given = [raw] if isinstance(raw, Mapping) else raw
        if not isinstance(given, list) or not all(isinstance(one, Mapping) for one in given):
            raise AnswerError("A span is a block with `start`, `end` and `label`.")
        text = None if item is None else self.text_of(item)
        # Each span stores its words, so a very long text takes fewer of them.
        if len(given) > (most := min(MOST_SPANS, _MOST_CHARACTERS // len(text or " "))):
            raise AnswerError(gettext("Choose at most %(most)s.") % {"most": most})
        spans = {(s["start"], s["end"], s["label"]): s for one in given for s in [self._span(one, text)]}
        return [spans[key] for key in sorted(spans)]

    def _span(self, raw: Mapping[str, Any], text: str | None) -> dict[str, Any]:
        label = find_label(raw.get("label", raw.get("name")), self.labels)
        if text is not None and "start" not in raw and raw.get("text"):
            start, end = locate(str(raw["text"]), text)
        else:
            first, last = as_number(raw.get("start")), as_number(raw.get("end"))
            if not isinstance(first, int) or not isinstance(last, int):
                raise AnswerError("A span is a block with `start`, `end` and `label`.")
            start, end = first, last
        if not 0 <= start < end or (text is not None and end > len(text)):
            raise AnswerError(gettext("A marked stretch lies outside the text."))
        words = str(raw.get("text", "")) if text is None else text[start:end]
        return {"start": start, "end": end, "label": label, "text": words}

    def parse(self, posted: Posted, item: ItemLike | None) -> Value:
        if self.field() in posted:
            return self.coerce(self.entry(posted), item)
        # Without JavaScript, people type the words under each label, a stretch to a line.
        typed = [
            {"label": label.name, "text": line.strip()}
            for n, label in enumerate(self.labels)
            for line in self.entry(posted, n).splitlines()
            if line.strip()
        ]
        return self.coerce(typed, item)

    def declares_nothing(self, posted: Posted) -> bool:
        return bool(self.bad_text_label) and self.field(len(self.labels)) in posted

    def to_post(self, value: Value, item: ItemLike | None = None) -> dict[str, list[str]]:
        posted = {self.field(): [to_json(value).decode()]}
        for n, label in enumerate(self.labels):
            lines = [as_typed(span, self.text_of(item)) for span in value if span["label"] == label.name]
            posted[self.field(n)] = ["\n".join(lines)]
        if self.bad_text_label and not value:
            posted[self.field(len(self.labels))] = ["on"]
        return posted

    def matches(self, value: Value, expected: Value) -> bool:
        return _triples(value or ()) == _triples(expected)

    def describe(self, value: Value) -> str:
        return "; ".join(f"“{span['text']}” ({span['label']})" for span in value) or gettext("Nothing marked")

    def to_cells(self, value: Value) -> list[Cell]:
        keys = ("start", "end", "label", "text")
        cells = [Cell(self.name, to_json({key: span[key] for key in keys}).decode()) for span in value]
        return cells or [Cell(self.name, NOTHING)]

    def from_cells(self, cells: Sequence[tuple[str, str]], item: ItemLike | None = None) -> Value:
        self.refuse_parts(cells)
        return self.coerce([span for _, raw in cells for span in self.coerce(raw, item)], item)

    def measures(self) -> tuple[Measure, ...]:
        return (self.measure("span", labels=names_of(self.labels)),)

    def observe(self, value: Value, item: ItemLike | None = None) -> Iterator[Observation]:
        yield Observation(self.name, _triples(value))

    def context(self, view: View) -> dict[str, Any]:
        choices = self.choices(self.labels, view)
        for n, choice in enumerate(choices):
            choice |= {"field": self.field(n), "typed": self.entry_of(view, n), "colour": n % 8 + 1}
        return {
            "choices": choices,
            "value": self.entry_of(view),
            "nothing_field": self.field(len(self.labels)),
            "nothing": self.declares_nothing(view.posted),
        }


def _triples(spans: Sequence[Mapping[str, Any]]) -> tuple[tuple[int, int, str], ...]:
    return tuple(sorted((span["start"], span["end"], span["label"]) for span in spans))


def _occurrences(words: str, text: str) -> list[tuple[int, int]]:
    """Any white space matches any other, since a typed line cannot hold a line break."""
    pattern = r"\s+".join(map(re.escape, words.split()))
    return [match.span() for match in re.finditer(pattern, text)] if pattern else []


def locate(typed: str, text: str) -> tuple[int, int]:
    """Where typed words are. Words that occur more than once need a number: `the cat #2`."""
    found = _occurrences(typed, text)
    if len(found) == 1:
        return found[0]
    if numbered := _NUMBERED.fullmatch(typed):
        among, wanted = _occurrences(numbered[1], text), int(numbered[2])
        if 1 <= wanted <= len(among):
            return among[wanted - 1]
    if found:
        message = gettext(
            "“%(words)s” occurs more than once. Add #1 for the first, #2 for the second, and so on."
        )
    else:
        message = gettext("“%(words)s” is not in the text. Copy the words exactly.")
    raise AnswerError(message % {"words": typed[:80]})


def as_typed(span: Mapping[str, Any], text: str) -> str:
    words = " ".join(span["text"].split())
    found = _occurrences(words, text)
    return words if len(found) < 2 else f"{words} #{sum(start < span['start'] for start, _ in found) + 1}"
