"""Cells as other tools and people write them, as the values that Aril stores."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from exchange.importing.spans import placed_spans
from projects.questions import Answer, AnswerError, ItemLike, Question, Value
from projects.questions.multiselect import Multiselect
from projects.questions.span import Span
from projects.questions.values import NOTHING
from tabular import loose
from tabular.errors import listed, quoted

Cells = Sequence[tuple[str, str]]


class CellError(AnswerError):
    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position


class Schemes:
    """Finds the question that a name in a file means, whatever its case and spacing."""

    def __init__(self, questions: Iterable[Question]) -> None:
        self.by_name = {question.name: question for question in questions if question.measures()}
        self._loose = {loose(name): question for name, question in self.by_name.items()}
        self.find = lru_cache(maxsize=4096)(self._find)

    def _find(self, scheme: str) -> tuple[Question, str] | None:
        """The question, and the scheme with that question's own spelling."""
        name = scheme
        while name:
            if question := self.by_name.get(name) or self._loose.get(loose(name)):
                return question, question.name + scheme[len(name) :]
            name = name.rpartition(".")[0]
        return None

    def unknown(self, scheme: str) -> str:
        return (
            f"The study has no question {quoted(scheme)}. Its questions are {listed(self.by_name)}. "
            "Add the question, or choose the one to import with --scheme."
        )

    def values(
        self, cells: Cells, item: ItemLike | None = None, *, keep_last: bool = False, potato: bool = False
    ) -> Answer:
        """Takes cells whose schemes `find` has spelled. Raises CellError."""
        positions: dict[str, list[int]] = {}
        for position, (scheme, _) in enumerate(cells):
            found = self.find(scheme)
            assert found
            positions.setdefault(found[0].name, []).append(position)
        values = Answer()
        for name in self.by_name if len(positions) > 1 else positions:
            if name in positions:
                question, own = self.by_name[name], [cells[at] for at in positions[name]]
                try:
                    values[name] = _value(question, own, item, keep_last, potato)
                except AnswerError as error:
                    at, message = _explained(question, own, item, potato, error)
                    raise CellError(message, positions[name][at]) from None
        return values


def _value(question: Question, cells: Cells, item: ItemLike | None, keep_last: bool, potato: bool) -> Value:
    if isinstance(question, Span):
        cells = [(scheme, placed_spans(raw, question.text_of(item), potato)) for scheme, raw in cells]
    elif isinstance(question, Multiselect):
        cells = [(scheme, tick) for scheme, raw in cells for tick in _ticks(question, raw)]
    elif keep_last:
        cells = list(dict(cells).items())
    return question.from_cells(cells, item)


def _ticks(question: Multiselect, raw: str) -> list[str]:
    """MTurk joins ticks with bars, and spreadsheets and forms with commas or semicolons."""
    names = {label.name.casefold() for label in question.options}
    if raw.casefold() not in names and raw != NOTHING:
        for separator in "|;,":
            ticks = [tick.strip() for tick in raw.split(separator)]
            if names.issuperset(map(str.casefold, ticks)):
                return ticks
    return [raw]


def _explained(
    question: Question, cells: Cells, item: ItemLike | None, potato: bool, error: AnswerError
) -> tuple[int, str]:
    """The first cell that brings the error about, and a message for it."""
    at = len(cells) - 1
    for count in range(1, min(len(cells), 50)):
        try:
            _value(question, cells[:count], item, False, potato)
        except AnswerError as earlier:
            if str(earlier) == str(error):
                at = count - 1
                break
    scheme, raw = cells[at]
    if any(scheme == other and raw != value for other, value in cells[:at]) and "several" in str(error):
        given = listed(value for other, value in cells if other == scheme)
        return at, (
            f"One person answered {quoted(scheme)} in several ways here: {given}. "
            "Delete all but one, or keep the last with --replace."
        )
    options = [label.name for label in question.options]
    reason = f"Choose from {listed(options)}." if options and "one of the options" in str(error) else error
    return at, f"{quoted(raw)} does not fit the question {quoted(scheme)}. {reason}"
