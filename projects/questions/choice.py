"""What radio, select and multiselect share."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from projects.questions.base import Question, Seed, View, arranged, randomise_field
from projects.questions.labels import Label, Labels, find_label, names_of
from projects.questions.markup import plain
from projects.questions.scales import ordinal
from projects.questions.text import Remark
from projects.questions.values import ItemLike, Measure, Value, field_of, list_of
from projects.schema import Mistake, Reader, Section, is_on


class FreeResponse(Section):
    """A box for an answer that is not listed. It is stored as `NAME.free_response`."""

    instruction: str = Field("", description="The words above the box.")


class Choice(Question):
    labels: Labels = Field((), description="The options.")
    has_free_response: FreeResponse | None = Field(
        None, description="`true`, or a block, adds a box for an answer that is not listed."
    )
    randomize_order: bool = randomise_field("the options")
    dynamic_options: bool = Field(False, description="Offers only the labels that the item lists.")
    dynamic_options_field: str = Field("visible_labels", description="The item's field that lists them.")

    @classmethod
    def reshape(cls, data: Any, reader: Reader | None) -> Any:
        data = super().reshape(data, reader)
        if isinstance(data, dict) and isinstance(data.get("has_free_response"), str | bool):
            data["has_free_response"] = {} if is_on(data["has_free_response"]) else None
        return data

    @model_validator(mode="after")
    def _has_options(self) -> Self:
        if not self.options:
            raise Mistake(
                "There is nothing to choose from. Add options, as in `labels: [Yes, No]`.", "labels"
            )
        return self

    @property
    def options(self) -> tuple[Label, ...]:
        return self.labels

    @cached_property
    def companions(self) -> tuple[Question, ...]:
        if self.has_free_response is None:
            return ()
        return (Remark.after(self, "free_response", self.has_free_response.instruction),)

    @property
    def needs_item(self) -> bool:
        return self.dynamic_options

    def offered(self, item: ItemLike | None) -> Sequence[Label]:
        if not self.dynamic_options:
            return self.options
        listed = {str(name) for name in list_of(field_of(item, self.dynamic_options_field))}
        return [label for label in self.options if label.name in listed] or self.options

    def order(self, item: ItemLike | None, seed: Seed) -> tuple[str, ...] | None:
        if not self.randomize_order or seed is None:
            return None
        offered = self.offered(item)
        # "None of these" and the like stay at the end.
        free = self.shuffled([label.name for label in offered if not label.exclusive], seed) or ()
        return free + tuple(label.name for label in offered if label.exclusive)

    def context(self, view: View) -> dict[str, Any]:
        labels = arranged(self.offered(view.item), view.order)
        brief = all(len(label.text or label.name) <= 24 and not label.tooltip for label in labels)
        return {"choices": self.choices(labels, view), "brief": brief}

    def wording(self, name: str) -> str:
        return next((plain(label.text) for label in self.options if label.name == name and label.text), name)


class SingleChoice(Choice):
    scale: Literal["nominal", "ordinal"] = Field(
        "nominal", description="`ordinal` tells the statistics that the labels run from low to high."
    )

    def coerce(self, raw: Any, item: ItemLike | None = None) -> Value:
        return find_label(raw, self.offered(item))

    def describe(self, value: Value) -> str:
        return self.wording(value)

    def measures(self) -> tuple[Measure, ...]:
        if self.scale == "ordinal":
            return (self.measure("ordinal", **ordinal(self.options)),)
        return (self.measure("nominal", labels=names_of(self.options)),)
