from collections.abc import Iterator, Sequence
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from projects.questions.base import View
from projects.questions.labels import Label, Labels, names_of
from projects.questions.rows import Rows
from projects.questions.values import AnswerError, ItemLike, Measure, Observation, Value, number_between, tidy
from projects.questions.wording import gettext
from projects.schema import Mistake


class SoftLabel(Rows):
    """A fixed total shared out among the labels."""

    template = "questions/soft_label.html"
    passed_over = Rows.passed_over | {"show_distribution_chart"}

    annotation_type: Literal["soft_label"] = "soft_label"
    labels: Labels = Field(min_length=2, description="The labels.")
    total: int = Field(100, ge=1, description="What the shares must add up to.")
    min_per_label: int = Field(0, ge=0, description="The smallest share.")
    tolerance: float = Field(
        0.2, ge=0, le=1, description="How far a share may be from an expected one, as a part of the total."
    )

    @model_validator(mode="after")
    def _can_add_up(self) -> Self:
        if self.min_per_label * len(self.labels) > self.total:
            raise Mistake("These smallest shares add up to more than `total`. Lower it.", "min_per_label")
        return self

    @property
    def options(self) -> tuple[Label, ...]:
        return self.labels

    def rows(self, item: ItemLike | None) -> Sequence[Label]:
        return self.labels

    def coerce_one(self, raw: Any, row: str) -> Value:
        return number_between(raw, self.min_per_label, self.total, None)

    def completed(self, answers: dict[str, Value], item: ItemLike | None) -> Value:
        shares = {name: self.coerce_one(answers.get(name, 0), name) for name in names_of(self.labels)}
        given = round(sum(shares.values()), 6)
        if given != self.total:
            message = gettext("The shares add up to %(given)s. Make them add up to %(total)s.")
            raise AnswerError(message % {"given": tidy(given), "total": self.total})
        return shares

    def matches_one(self, value: Value, expected: Value) -> bool:
        return value is not None and bool(abs(value - expected) <= self.tolerance * self.total)

    def measures(self) -> tuple[Measure, ...]:
        return (self.measure("distribution", labels=names_of(self.labels)),)

    def observe(self, value: Value, item: ItemLike | None = None) -> Iterator[Observation]:
        yield Observation(self.name, tuple(value.get(label.name, 0) / self.total for label in self.labels))

    def context(self, view: View) -> dict[str, Any]:
        rows = [
            {"label": label, "field": self.field(n), "value": self.entry_of(view, n)}
            for n, label in enumerate(self.labels)
        ]
        return {"rows": rows, "total": str(self.total), "least": str(self.min_per_label)}
