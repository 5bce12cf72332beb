from typing import Any, Literal

from pydantic import AliasChoices, Field

from projects.questions.base import View
from projects.questions.markup import phrase
from projects.questions.numeric import Numeric
from projects.questions.values import tidy


class Slider(Numeric):
    """A position on a line. It has no answer until it is touched."""

    template = "questions/slider.html"
    passed_over = Numeric.passed_over | {"maxTick"}

    annotation_type: Literal["slider"] = "slider"
    min_value: float = Field(
        validation_alias=AliasChoices("min_value", "min"), description="The lowest value."
    )
    max_value: float = Field(
        validation_alias=AliasChoices("max_value", "max"), description="The highest value."
    )
    step: float = Field(1, gt=0, description="The distance between allowed values.")
    starting_value: float | None = Field(
        None, description="Where the arrow keys start from. It is never shown, nor stored as an answer."
    )
    min_label: str = Field("", description="The words at the low end.")
    max_label: str = Field("", description="The words at the high end.")
    show_labels: bool = Field(True, description="Shows the numbers at the ends.")

    @property
    def allowance(self) -> float:
        return (self.max_value - self.min_value) / 10 if self.tolerance is None else self.tolerance

    def context(self, view: View) -> dict[str, Any]:
        middle = (self.min_value + self.max_value) / 2
        return super().context(view) | {
            "start": str(tidy(middle if self.starting_value is None else self.starting_value)),
            "low_words": phrase(self.min_label),
            "high_words": phrase(self.max_label),
        }
