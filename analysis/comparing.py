"""A project's answers as the ratings that a comparison asks for. Excluded labels are never read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from aggregation.sheet import Column, Sheet, read_sheet
from analysis.lookups import dense, groups_of, item_fields, looked_up, parts_of
from analysis.models import Analysis
from analysis.plans import standing_of
from analysis.predictions import scored_predictions
from analysis.specs import Spec
from crowdstats import StatsError
from crowdstats.comparisons import Comparison, Ratings, compare_together
from crowdstats.comparisons.ratings import Codes, Floats
from crowdstats.comparisons.wording import method
from projects.models import Item, Project
from projects.questions import Measure, PlainItem
from surveys.batches import SMALLEST_GROUP


@dataclass(frozen=True)
class Compared:
    results: list[Comparison]
    notes: list[str]
    answers: int
    planned: bool
    standing: str


def compared(project: Project, spec: Spec, sheet: Sheet | None = None) -> Compared:
    """`sheet` spares reading the answers again."""
    reading = Reading(project, spec, sheet)
    results = compare_together(reading.ratings(), spec.settings)
    if spec.between == "group":
        results = _without_small_groups(results)
    return Compared(results, reading.notes, len(reading.sheet), *standing_of(project, spec, len(results)))


def run_comparison(analysis: Analysis) -> dict[str, Any]:
    spec = Spec.from_dict(analysis.request)
    found = compared(analysis.project, spec)
    result = {
        "comparisons": [result.as_dict() for result in found.results],
        "method": method(found.results, spec.settings),
        "notes": found.notes,
    }
    return {"result": result, "answers": found.answers, "planned": found.planned, "standing": found.standing}


def _without_small_groups(results: Sequence[Comparison]) -> list[Comparison]:
    """Pairing by item can leave fewer of a group's people than the group has."""
    kept = [result for result in results if result.fewest_annotators >= SMALLEST_GROUP]
    if not kept:
        raise StatsError("No two groups have five annotators each on the items that they share.")
    return kept


class Reading:
    def __init__(self, project: Project, spec: Spec, sheet: Sheet | None) -> None:
        self.project, self.spec = project, spec
        self.measures = spec.measures_in(project.study)
        if sheet is None or spec.gold:
            sheet = read_sheet(project, gold=spec.gold)
        self.sheet = sheet.where(sheet.gold) if spec.gold else sheet
        self.kind = Item.Kind.GOLD if spec.gold else Item.Kind.DATA
        self.notes: list[str] = []

    def ratings(self) -> list[Ratings]:
        if not len(self.sheet):
            raise StatsError(f"There are no answers{' to gold items' if self.spec.gold else ''} yet.")
        if self.spec.between == "predictions":
            return [scored_predictions(self.project, self.measures[0], self.spec.predictions)]
        columns = [self.sheet.column(measure.key) for measure in self.measures]
        if self.spec.between == "questions":
            return [self._between_questions(columns)]
        return [
            self._preferences(column) if self.spec.between == "sides" else self._scores(column)
            for column in columns
        ]

    @cached_property
    def fields(self) -> dict[str, dict[int, str]]:
        names = [self.spec.name if self.spec.between == "field" else "", self.spec.pair_by]
        return item_fields(self.project, names, self.kind)

    def _scores(self, column: Column) -> Ratings:
        spec, part = self.spec, parts_of(column)
        if spec.between == "rows":
            if not part[1]:
                raise StatsError(f"The rows of {column.measure.key!r} do not come from the items.")
            (condition, names), item = part, self._sources(column)
        else:
            by_field = spec.between == "field"
            texts = self.fields[spec.name] if by_field else groups_of(self.project, spec.name, column.person)
            (condition, names), item = (
                looked_up(column.item if by_field else column.person, texts),
                self._sources(column),
            )
        known = (condition >= 0) & (item >= 0)
        if spec.between != "group" and not known.all():
            self.notes.append(
                f"Answers to {column.measure.key} left out, because their item lacks a field: "
                f"{(~known).sum():,}."
            )
        values = np.where(known, self._values(column), np.nan)
        frame = Ratings(dense(item), dense(column.person), condition, values, names)
        return frame.with_values(values, spec.outcome, column.measure.key)

    def _sources(self, column: Column) -> Codes:
        """What pairs the ratings: the item, or the field that several items share."""
        if self.spec.pair_by:
            return looked_up(column.item, self.fields[self.spec.pair_by])[0]
        return column.item.astype(np.intp)

    def _values(self, column: Column) -> Floats:
        if self.spec.gold:
            return self._correct(column)
        if self.spec.label:
            return np.array([float(reading.value == self.spec.label) for reading in column.observations])[
                column.code
            ]
        return column.scores().astype(np.float64)

    def _correct(self, column: Column) -> Floats:
        """1 where the answer is the gold item's expected one, and NaN where it expects none."""
        measure: Measure = column.measure
        question = self.project.study.form.by_name[measure.question]
        expected = {}
        for item in self.project.items.filter(kind=Item.Kind.GOLD):
            if (value := (item.expected or {}).get(question.name)) is not None:
                for reading in question.observe(value, PlainItem(item.external_id, item.text, item.data)):
                    if reading.measure == measure.key:
                        expected[item.pk, reading.part] = reading.value
        allowance = getattr(question, "allowance", 0) if measure.kind == "interval" else None
        correct = np.full(len(column), np.nan)
        for row, (pk, code) in enumerate(zip(column.item.tolist(), column.code.tolist(), strict=True)):
            given = column.observations[code]
            if (right := expected.get((pk, given.part))) is not None:
                correct[row] = (
                    given.value == right
                    if allowance is None
                    else abs(given.value - right) <= allowance + 1e-9
                )
        return correct

    def _between_questions(self, columns: Sequence[Column]) -> Ratings:
        item = np.concatenate([self._sources(column) for column in columns])
        values = np.where(item >= 0, np.concatenate([self._values(column) for column in columns]), np.nan)
        person = dense(np.concatenate([column.person for column in columns]))
        condition = np.repeat(np.arange(len(columns)), [len(column) for column in columns])
        names = tuple(column.measure.key for column in columns)
        return Ratings(dense(item), person, condition, values, names).with_values(
            values, self.spec.outcome, ""
        )

    def _preferences(self, column: Column) -> Ratings:
        labels, item = column.measure.labels, self._sources(column)
        column, item = column.where(item >= 0), item[item >= 0]
        readings = [column.observations[code] for code in column.code.tolist()]
        return Ratings.from_preferences(
            item.tolist(),
            column.person.tolist(),
            [reading.options[0] for reading in readings],
            [reading.options[1] for reading in readings],
            [{labels[0]: 1, labels[1]: 0}.get(reading.value, 0.5) for reading in readings],
            question=column.measure.key,
        )
