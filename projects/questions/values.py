"""What an answer is, as JSON, as table cells and as data for statistics."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from pydantic_core import from_json

from projects.questions.wording import gettext
from tabular import parse_number

Value = Any
Answer = dict[str, Value]
Kind = Literal[
    "nominal", "ordinal", "interval", "pair", "ranking", "best-worst", "distribution", "span", "text"
]

# The cell of a multiselect or span question that was answered with "nothing applies".
NOTHING = "(none)"


class AnswerError(ValueError):
    """A value that a question does not accept. The message is for the person who gave it."""


class ItemLike(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def data(self) -> Mapping[str, Any]: ...


@dataclass(frozen=True)
class PlainItem:
    """An item that is not in the database."""

    external_id: str
    text: str
    data: dict[str, Any] = field(default_factory=dict)


class Cell(NamedTuple):
    scheme: str
    value: str


@dataclass(frozen=True)
class Measure:
    """One thing that a question measures. Ordinal `labels` run from the lowest score to the highest."""

    key: str
    question: str
    title: str
    kind: Kind
    labels: tuple[str, ...] = ()
    scores: tuple[float, ...] = ()
    bounds: tuple[float, float] | None = None
    reversed: bool = False  # Worded the other way round. Scores already allow for it.
    reverse_of: str = ""
    derived: bool = False  # Computed from other measures, so no further evidence about an annotator.

    def score(self, value: Any) -> float:
        """The number for an ordinal or interval observation, the right way round."""
        return self.scores[self.labels.index(value)] if self.scores else float(value)


class Observation(NamedTuple):
    """One person's reading of one measure on one item.

    `part` names the row when the rows come from the item. `options` names the things compared.
    """

    measure: str
    value: Any
    part: str = ""
    options: tuple[str, ...] = ()


def is_blank(value: Value) -> bool:
    return value is None or value in ("", [], {})


def tidy(number: float) -> int | float:
    return int(number) if number == int(number) and abs(number) < 1e15 else number


def as_number(raw: object) -> int | float | None:
    if isinstance(raw, bool) or not isinstance(raw, str | int | float):
        return None
    try:
        number = parse_number(raw) if isinstance(raw, str) else float(raw)
    except (ValueError, OverflowError):
        return None
    return tidy(number) if math.isfinite(number) else None


def number_between(raw: object, low: float | None, high: float | None, step: float | None) -> int | float:
    number = as_number(raw)
    if number is None:
        raise AnswerError(gettext("Enter a number."))
    if low is not None and number < low:
        raise AnswerError(gettext("Enter %(least)s or more.") % {"least": tidy(low)})
    if high is not None and number > high:
        raise AnswerError(gettext("Enter %(most)s or less.") % {"most": tidy(high)})
    if step and abs(math.remainder(number - (low or 0), step)) > step * 1e-6:
        raise AnswerError(gettext("Enter a number in steps of %(step)s.") % {"step": tidy(step)})
    return number


def field_of(item: ItemLike | None, key: str) -> Any:
    """An item's field. `text` is its main text when it has no field of that name."""
    if item is None:
        return None
    return item.data.get(key, item.text if key == "text" else None)


def structured(value: Any) -> Any:
    """A field's list or mapping, also when a CSV cell holds it as JSON."""
    if isinstance(value, str) and value[:1] in ("[", "{"):
        try:
            return from_json(value)
        except ValueError:
            return value
    return value


def list_of(value: Any) -> list[Any]:
    value = structured(value)
    return value if isinstance(value, list) else []
