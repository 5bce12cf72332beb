from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from projects.questions.base import View
from projects.questions.labels import Label, distinct, find_label
from projects.questions.rows import Rows
from projects.questions.scales import numbered, ordinal
from projects.questions.values import Cell, ItemLike, Measure, Observation, Value, tidy
from projects.questions.wording import gettext, gettext_noop
from projects.schema import Mistake

TOTAL, OVERALL = "weighted_total", "overall"
FIVE_WORDS = (
    gettext_noop("Poor"),
    gettext_noop("Weak"),
    gettext_noop("Fair"),
    gettext_noop("Good"),
    gettext_noop("Excellent"),
)


class Criterion(Label):
    """A row of a rubric: a label, with a weight."""

    weight: float = Field(1, ge=0, description="Its share in the weighted total.")


class RubricEval(Rows):
    """Criteria scored on one scale. Their weighted mean is exported as `NAME.weighted_total`."""

    template = "questions/grid.html"

    annotation_type: Literal["rubric_eval"] = "rubric_eval"
    criteria: Annotated[tuple[Criterion, ...], AfterValidator(distinct)] = Field(
        min_length=1, description="The rows, each with a `name`, a `description` and a `weight`."
    )
    scale_points: int = Field(
        5, ge=2, le=11, description="The number of points, stored as 1, 2, 3 and so on."
    )
    scale_labels: tuple[str, ...] = Field(
        (), description="A word for each point. Five points have their own."
    )
    show_overall: bool = Field(False, description="Adds a row for an overall score, outside the total.")

    @model_validator(mode="after")
    def _can_be_totalled(self) -> Self:
        if not any(criterion.weight for criterion in self.criteria):
            raise Mistake("Every weight is 0. Give at least one criterion a weight.", "criteria")
        for index, criterion in enumerate(self.criteria):
            if criterion.name == TOTAL or (self.show_overall and criterion.name == OVERALL):
                raise Mistake(
                    f"{criterion.name!r} is the name of a built-in row. Rename it.", "criteria", index
                )
        if len(self.scale_labels) > self.scale_points:
            raise Mistake(
                f"Set `scale_points: {len(self.scale_labels)}`, or list fewer words.", "scale_labels"
            )
        return self

    @cached_property
    def options(self) -> tuple[Label, ...]:
        return numbered(self.scale_points, self.scale_labels)

    @cached_property
    def _rows(self) -> tuple[Label, ...]:
        return (*self.criteria, Label(name=OVERALL)) if self.show_overall else self.criteria

    def rows(self, item: ItemLike | None) -> Sequence[Label]:
        return self._rows

    def coerce_one(self, raw: Any, row: str) -> Value:
        return find_label(raw, self.options)

    def total(self, value: Value) -> float | None:
        """The weighted mean, on the rubric's own scale, once every criterion that counts is scored."""
        counted = [criterion for criterion in self.criteria if criterion.weight]
        if any(criterion.name not in value for criterion in counted):
            return None
        weighted = sum(criterion.weight * int(value[criterion.name]) for criterion in counted)
        return round(weighted / sum(criterion.weight for criterion in counted), 6)

    def to_cells(self, value: Value) -> list[Cell]:
        total = self.total(value)
        derived = [] if total is None else [Cell(f"{self.name}.{TOTAL}", str(tidy(total)))]
        return super().to_cells(value) + derived

    def from_cells(self, cells: Sequence[tuple[str, str]], item: ItemLike | None = None) -> Value:
        scored = [cell for cell in cells if cell[0] != f"{self.name}.{TOTAL}"]
        return super().from_cells(scored or cells, item)

    def measures(self) -> tuple[Measure, ...]:
        rows = (self.measure("ordinal", row.name, **ordinal(self.options)) for row in self._rows)
        return *rows, self.measure("interval", TOTAL, bounds=(1.0, float(self.scale_points)), derived=True)

    def observe(self, value: Value, item: ItemLike | None = None) -> Iterator[Observation]:
        for row, label in value.items():
            yield Observation(f"{self.name}.{row}", label)
        if (total := self.total(value)) is not None:
            yield Observation(f"{self.name}.{TOTAL}", total)

    def context(self, view: View) -> dict[str, Any]:
        usual = [gettext(word) for word in FIVE_WORDS] if self.scale_points == len(FIVE_WORDS) else []
        scale = numbered(self.scale_points, self.scale_labels or usual)
        overall = [Label(name=OVERALL, text=gettext("Overall"))] if self.show_overall else []
        rows = [self.grid_row(row, n, scale, view) for n, row in enumerate([*self.criteria, *overall])]
        for row, criterion in zip(rows, self.criteria, strict=False):
            row["weight"] = str(tidy(criterion.weight))
        return {"rows": rows, "totalled": True}
