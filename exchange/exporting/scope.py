"""What one export covers, and what its tables share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import QuerySet

from aggregation.models import Fit
from aggregation.reading import fresh_fit
from exchange.importing.busy import refuse_while_importing
from projects.models import Project
from surveys.pseudonyms import pseudonym
from tabular import Field

PAGE = 5000


class Sheet(NamedTuple):
    fields: Sequence[Field]
    rows: Iterable[Sequence[Any]]


@dataclass(frozen=True)
class Scope:
    project: Project
    survey_answers: bool = False
    pseudonyms: bool = False
    on_rows: Callable[[int], None] = lambda count: None

    @cached_property
    def fit(self) -> Fit | None:
        """One fit for all the tables, made now if answers have come in since the last."""
        return fresh_fit(self.project) if self.project.answers.data().exists() else None

    @cached_property
    def _names(self) -> dict[int, str]:
        return dict(self.project.enrolments.values_list("pk", "external_id"))

    @cached_property
    def annotator(self) -> Callable[[int], str]:
        """An enrolment's name in the export. People may join while it is being written."""
        known: dict[int, str] = {}

        def name(pk: int) -> str:
            if pk not in known:
                if self.pseudonyms:
                    known[pk] = pseudonym(self.project, pk)
                else:
                    known[pk] = self._names.get(pk) or self.project.enrolments.get(pk=pk).external_id
            return known[pk]

        return name

    def pages(self, rows: QuerySet[Any], *columns: Any) -> Iterator[list[tuple[Any, ...]]]:
        """Each row's id and these columns. No query stays open, so no snapshot is held."""
        last = 0
        while page := list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", *columns)[:PAGE]):
            yield page
            last = page[-1][0]
            self.on_rows(len(page))
            refuse_while_importing(self.project)
