"""The current fit's results."""

from collections.abc import Callable, Sequence

from aggregation.models import Fit
from aggregation.tables import Rows
from exchange.exporting.scope import Scope, Sheet
from tabular import Field


def from_fit(fields: Sequence[Field], rows: Callable[[Fit], Rows]) -> Callable[[Scope], Sheet]:
    return lambda scope: Sheet(fields, rows(scope.fit) if scope.fit else ())
