from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from projects.questions.base import View
from projects.questions.labels import Label, Labels, find_label, names_of
from projects.questions.markup import phrase, plain
from projects.questions.scales import Reversible, numbered, ordinal
from projects.questions.values import ItemLike, Measure, Observation, Value
from projects.questions.wording import gettext, gettext_noop
from projects.schema import Mistake, Reader

# The absolute category rating scale of ITU-T P.800.
MOS = (
    gettext_noop("Bad"),
    gettext_noop("Poor"),
    gettext_noop("Fair"),
    gettext_noop("Good"),
    gettext_noop("Excellent"),
)


def bad_text(data: Any) -> Any:
    """Potato writes the option for an item that cannot be judged as a block with `label_content`."""
    if isinstance(data, dict) and isinstance(data.get("bad_text_label"), dict):
        data["bad_text_label"] = data["bad_text_label"].get("label_content")
    return data


class Likert(Reversible):
    """A rating scale, labelled at its ends or on every point."""

    template = "questions/likert.html"

    annotation_type: Literal["likert"] = "likert"
    size: int | None = Field(
        None, ge=2, le=21, description="The number of points, stored as 1, 2, 3 and so on."
    )
    min_label: str = Field("", description="The words at the low end.")
    max_label: str = Field("", description="The words at the high end.")
    labels: Labels = Field((), description="A label for every point, lowest first, instead of `size`.")
    preset: Literal["mos"] | None = Field(
        None, description="`mos` is the five-point opinion scale for audio, from 1 Bad to 5 Excellent."
    )
    displaying_score: bool = Field(True, description="Shows each point's number.")
    bad_text_label: str = Field(
        "", description="An extra option, off the scale, for items that cannot be rated."
    )

    @classmethod
    def reshape(cls, data: Any, reader: Reader | None) -> Any:
        return bad_text(super().reshape(data, reader))

    @model_validator(mode="after")
    def _has_points(self) -> Self:
        if len(self.points) < 2:
            raise Mistake("A scale needs two points or more. Add `size: 5`, or list the `labels`.")
        if self.bad_text_label in names_of(self.points):
            raise Mistake("This is already a point of the scale. Use other words.", "bad_text_label")
        return self

    @cached_property
    def points(self) -> tuple[Label, ...]:
        return self.labels or (numbered(len(MOS), MOS) if self.preset else numbered(self.size or 0))

    @cached_property
    def options(self) -> tuple[Label, ...]:
        return (*self.points, Label(name=self.bad_text_label)) if self.bad_text_label else self.points

    def coerce(self, raw: Any, item: ItemLike | None = None) -> Value:
        # Potato 1 stored the points as scale_1, scale_2 and so on.
        numeric = isinstance(raw, str) and not self.labels
        return find_label(raw.removeprefix("scale_") if numeric else raw, self.options)

    def describe(self, value: Value) -> str:
        words = {label.name: label.text for label in self.points}
        if not self.labels and not self.preset:
            words |= {"1": self.min_label, str(self.size): self.max_label}
        return f"{value} ({plain(self._translated(words[value]))})" if words.get(value) else str(value)

    def measures(self) -> tuple[Measure, ...]:
        return (
            self.measure("ordinal", **ordinal(self.points, reverse=self.reverse), reverse_of=self.reverse_of),
        )

    def observe(self, value: Value, item: ItemLike | None = None) -> Iterator[Observation]:
        if value != self.bad_text_label:
            yield Observation(self.name, value)

    def context(self, view: View) -> dict[str, Any]:
        choices = self.choices(self.points, view)
        for choice, label in zip(choices, self.points, strict=True):
            numeric = label.name.lstrip("-+").isdigit()
            choice["number"] = label.name if numeric else ""
            choice["words"] = phrase(self._translated(label.text) or ("" if numeric else label.name))
        return {
            "choices": choices,
            "worded": any(choice["words"] for choice in choices),
            "low": phrase(self.min_label),
            "high": phrase(self.max_label),
            "unratable": bool(self.bad_text_label) and self.entry_of(view) == self.bad_text_label,
        }

    def _translated(self, words: str) -> str:
        return gettext(words) if self.preset and not self.labels and words else words
