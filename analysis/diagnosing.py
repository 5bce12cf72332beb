"""Scale diagnostics for every question of a project that has a scale or two sides."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from aggregation.sheet import Column, Sheet, read_sheet
from analysis.lookups import dense, parts_of
from analysis.models import Analysis
from analysis.specs import NUMERIC
from crowdstats import StatsError
from crowdstats.diagnostics import Answers, Finding, Scale, acquiescence, diagnose, position_bias
from projects.models import Project
from projects.questions import Measure
from projects.questions.pairwise import TIE, Pairwise

MOST_NAMED = 200


def run_diagnostics(analysis: Analysis) -> dict[str, Any]:
    sheet = read_sheet(analysis.project)
    return {
        "result": {"findings": [finding.as_dict() for finding in findings_of(sheet)]},
        "answers": len(sheet),
    }


def findings_of(sheet: Sheet) -> list[Finding]:
    project = sheet.project
    scales = [m for m in project.study.measures if m.kind in NUMERIC and m.bounds and not m.derived]
    pairs = [measure for measure in project.study.measures if measure.kind == "pair"]
    if not scales and not pairs:
        raise StatsError("This study has no rating scale, slider or pair of outputs to diagnose.")
    if not len(sheet):
        raise StatsError("There are no answers yet.")
    names = dict(project.enrolments.values_list("pk", "external_id"))
    people, person = np.unique(sheet.person, return_inverse=True)
    named = [names.get(pk, "") for pk in people.tolist()]
    item = dense(sheet.item)
    # Labels imported without times all carry the moment of their import, which is no order.
    timed = len(np.unique(dense(person, dense(np.round(sheet.at * 1000).astype(np.int64))))) > len(sheet) / 2

    def answers_to(measure: Measure) -> Answers:
        column = sheet.column(measure.key)
        scale, value = _as_given(project, column)
        part = parts_of(column)[0]
        unit = dense(item[column.row], part) if part.max(initial=-1) >= 0 else item[column.row]
        order = sheet.at[column.row].astype(np.float64) if timed else None
        return Answers(measure.key, scale, unit, person[column.row], value, named, order)

    answers = {measure.key: answers_to(measure) for measure in scales}
    findings = []
    for measure in scales:
        findings += diagnose(replace(answers[measure.key]))  # a copy, so that its working arrays are freed
        findings += [
            acquiescence(answers[plain], answers[measure.key]) for plain in _opposite(measure, scales)
        ]
    findings += _sides(sheet, pairs, people.tolist(), named)
    return [_strongest(finding) for finding in findings]


def _strongest(finding: Finding) -> Finding:
    people = sorted(finding.people, key=lambda person: -abs(person.size))
    text = finding.text + (
        f" The {MOST_NAMED} clearest of {len(people):,} people are listed." * (len(people) > MOST_NAMED)
    )
    return replace(finding, text=text, people=tuple(people[:MOST_NAMED]))


def _as_given(project: Project, column: Column) -> tuple[Scale, Any]:
    """The scale as people saw it, and their answers before reverse scoring."""
    measure = column.measure
    low, high = measure.bounds or (0, 1)
    if measure.kind == "ordinal":
        ranks = np.array([measure.labels.index(reading.value) for reading in column.observations], float)
        evenly = np.allclose(np.diff(measure.scores), 1)
        low, high = (low, high) if evenly else (1, len(measure.labels))
        scale, value = Scale(low, high), low + ranks[column.code]
    else:
        question = project.study.form.by_name[measure.question]
        step = question.scale.step if isinstance(question, Pairwise) else getattr(question, "step", None)
        scale = Scale(low, high, min(max(step or (high - low) / 100, (high - low) / 1e6), high - low))
        value = column.scores().clip(low, high)
    return scale, low + high - value if measure.reversed else value


def _opposite(measure: Measure, scales: list[Measure]) -> Iterator[str]:
    """The twin that `reverse_of` names or, if none is named, the only one that there could be."""
    plain = [other for other in scales if not other.reversed and other.bounds == measure.bounds]
    if measure.reverse_of:
        yield from (other.key for other in plain if other.key == measure.reverse_of)
    elif (
        measure.reversed
        and len(rows := [other for other in plain if other.question == measure.question]) == 1
    ):
        yield rows[0].key


def _sides(sheet: Sheet, pairs: list[Measure], people: list[int], named: list[str]) -> Iterator[Finding]:
    if not pairs:
        return
    project = sheet.project
    shown = project.answers.usable().filter(shown_order__isnull=False)
    orders = {
        (item, who): order
        for item, who, order in shown.values_list("item_id", "enrolment_id", "shown_order").iterator(5000)
    }
    for measure in pairs:
        column = sheet.column(measure.key)
        column = column.where(
            np.array([reading.value != TIE for reading in column.observations], bool)[column.code]
        )
        first = np.array([reading.value == measure.labels[0] for reading in column.observations], bool)[
            column.code
        ]
        keys = zip(column.item.tolist(), column.person.tolist(), strict=True)
        leading = (((orders.get(key) or {}).get(measure.question) or measure.labels)[0] for key in keys)
        swapped = np.array([label != measure.labels[0] for label in leading], bool)
        yield position_bias(
            measure.key, np.searchsorted(people, column.person), named, first != swapped, swapped
        )
