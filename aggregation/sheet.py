"""A project's answers as columns. Importing this loads NumPy."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from django.db import connection
from numpy.typing import NDArray
from pydantic_core import from_json

from aggregation.counting import EPOCH
from crowdstats.arrays import Bools, Floats, Ints
from projects.models import Item, Project
from projects.questions import Measure, Observation, PlainItem, Question

CHUNK = 20_000


@dataclass(frozen=True, eq=False)
class Column:
    """One measure's readings. Reading `r` is `observations[code[r]]`, from row `row[r]` of the sheet."""

    sheet: "Sheet"
    measure: Measure
    row: Ints
    code: Ints
    observations: Sequence[Observation]

    def __len__(self) -> int:
        return len(self.row)

    @cached_property
    def item(self) -> Ints:
        """Item primary keys."""
        return self.sheet.item[self.row]

    @cached_property
    def person(self) -> Ints:
        """Enrolment primary keys."""
        return self.sheet.person[self.row]

    def scores(self) -> Floats:
        """Ordinal and interval readings as numbers, the right way round."""
        return np.array([self.measure.score(one.value) for one in self.observations], float)[self.code]

    def where(self, keep: Bools) -> "Column":
        return Column(self.sheet, self.measure, self.row[keep], self.code[keep], self.observations)


@dataclass(frozen=True, eq=False)
class Sheet:
    """One row for each answer that counts, oldest first."""

    project: Project
    item: Ints
    person: Ints
    gold: Bools
    seconds: Floats  # NaN where unknown
    at: Floats  # seconds since 1970
    # Row `r` holds `values[code[r]]`. Most answers repeat, and each distinct one is read only once.
    code: Ints
    values: Sequence[dict[str, Any]]
    _columns: dict[str, Column] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.item)

    def column(self, key: str) -> Column:
        if key not in self._columns:
            study = self.project.study
            name = next(measure.question for measure in study.measures if measure.key == key)
            self._columns.update(self._observe(study.form.by_name[name]))
        return self._columns[key]

    def where(self, keep: Bools) -> "Sheet":
        arrays = self.item, self.person, self.gold, self.seconds, self.at, self.code
        kept: list[Any] = [array[keep] for array in arrays]
        return Sheet(self.project, *kept, self.values)  # type: ignore[call-arg]

    def _observe(self, question: Question) -> Iterator[tuple[str, Column]]:
        measures = question.measures()
        source, readings = self._distinct(question)
        seen = {measure.key: numbering() for measure in measures}
        found: dict[str, tuple[list[int], list[int]]] = {measure.key: ([], []) for measure in measures}
        for place, (value, item) in enumerate(readings):
            for observation in () if value is None else question.observe(value, item):
                # An option that the definition has since dropped is no longer measured.
                if observation.measure in found:
                    places, codes = found[observation.measure]
                    places.append(place)
                    codes.append(seen[observation.measure][observation])
        for measure in measures:
            row, code = expand(source, *(np.array(part, np.int32) for part in found[measure.key]))
            yield measure.key, Column(self, measure, row, code, list(seen[measure.key]))

    def _distinct(self, question: Question) -> tuple[Ints, Iterator[tuple[Any, PlainItem | None]]]:
        """The distinct inputs to a question's `observe`, and which of them each row has."""
        if not question.needs_item:
            return self.code, ((values.get(question.name), None) for values in self.values)
        pairs, source = np.unique(self.item * len(self.values) + self.code, return_inverse=True)
        return source, self._with_items(question, pairs)

    def _with_items(self, question: Question, pairs: Ints) -> Iterator[tuple[Any, PlainItem | None]]:
        for start in range(0, len(pairs), CHUNK):
            ids, codes = (part.tolist() for part in np.divmod(pairs[start : start + CHUNK], len(self.values)))
            stored = Item.objects.filter(project=self.project, pk__gte=ids[0], pk__lte=ids[-1])
            rows = stored.values_list("pk", "external_id", "text", "data")
            items = {pk: PlainItem(name, text, data) for pk, name, text, data in rows}
            for pk, code in zip(ids, codes, strict=True):
                yield self.values[code].get(question.name), items.get(pk)


def numbering() -> defaultdict[Any, int]:
    """Gives each new key the next number."""
    return defaultdict(count().__next__)


def expand(source: Ints, places: Ints, codes: Ints) -> tuple[Ints, Ints]:
    """Give each row the codes of its source. `places` is sorted, and names the source of each code."""
    sizes = np.bincount(places, minlength=int(source.max(initial=0)) + 1)
    each = sizes[source]
    row = np.repeat(np.arange(len(source), dtype=np.int32), each)
    within = np.arange(len(row)) - (np.cumsum(each) - each)[row]
    return row, codes[(np.cumsum(sizes) - sizes)[source[row]] + within]


def read_sheet(project: Project, *, gold: bool = False) -> Sheet:
    """The labels on real items that are not excluded, and those on gold items if asked."""
    sql = f"""SELECT id, item_id, enrolment_id, kind = 'gold', coalesce(seconds, -1),
            {EPOCH[connection.vendor]}, CAST("values" AS text)
        FROM assignment_answer
        WHERE project_id = %s AND id > %s AND NOT excluded AND state IN ('counted', 'surplus')
            AND kind IN ('data', %s)
        ORDER BY id LIMIT {CHUNK}"""
    texts, last = numbering(), 0
    record = np.dtype("i8,i8,i8,?,f8,f8,O")
    parts: list[list[NDArray[Any]]] = []
    with connection.cursor() as cursor:
        while True:
            cursor.execute(sql, [project.pk, last, "gold" if gold else "data"])
            rows = np.array(cursor.fetchall(), record)
            codes = np.fromiter(map(texts.__getitem__, rows["f6"]), np.int32, len(rows))
            parts.append([*(rows[f"f{n}"].copy() for n in range(1, 6)), codes])
            if len(rows) < CHUNK:
                break
            last = int(rows["f0"][-1])
    item, person, is_gold, seconds, at, code = map(np.concatenate, zip(*parts, strict=True))
    seconds[seconds < 0] = np.nan
    return Sheet(project, item, person, is_gold, seconds, at, code, [from_json(text) for text in texts])
