"""The question types, and reading a question of any of them."""

from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, TypeAdapter

from projects.questions.base import Question
from projects.questions.bws import BestWorst
from projects.questions.choice import SingleChoice
from projects.questions.labels import names_of
from projects.questions.likert import Likert
from projects.questions.multirate import Multirate
from projects.questions.multiselect import Multiselect
from projects.questions.number import Number
from projects.questions.pairwise import Pairwise
from projects.questions.pure_display import PureDisplay
from projects.questions.radio import Radio
from projects.questions.ranking import Ranking
from projects.questions.rubric_eval import RubricEval
from projects.questions.scales import Reversible
from projects.questions.select import Select
from projects.questions.slider import Slider
from projects.questions.soft_label import SoftLabel
from projects.questions.span import Span
from projects.questions.text import Text
from projects.questions.values import as_number
from projects.schema import Mistake, folded, listing, placed, repeated, suggestion

_Union = (
    Radio | Select | Multiselect | Likert | Slider | Number | Text | SoftLabel | Multirate | RubricEval
    | Pairwise | BestWorst | Ranking | Span | PureDisplay
)  # fmt: skip
TYPES: dict[str, type[Question]] = {
    kind.model_fields["annotation_type"].default: kind for kind in _Union.__args__
}
_OLDER_KEYS = {"schema": "annotation_type", "text": "description", "choices": "labels"}
_OLDER_TYPES = {"highlight": "span"}


def rename_older_keys(data: dict[str, Any]) -> None:
    if "annotation_type" not in data and "schema" in data:
        for old, new in _OLDER_KEYS.items():
            if old in data:
                data.setdefault(new, data.pop(old))
        # Potato stored these answers under the question's words, since ids restart in each file.
        data.setdefault("name", str(data.get("description") or data.get("id") or "")[:200])


def _current_shape(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    data = placed(dict(data), data)
    rename_older_keys(data)
    kind = data.get("annotation_type")
    if not isinstance(kind, str) or not kind:
        raise Mistake(f"The question has no `annotation_type`. Add one of: {listing(TYPES)}.")
    data["annotation_type"] = _OLDER_TYPES.get(folded(kind), folded(kind))
    if data["annotation_type"] not in TYPES:
        raise Mistake(
            f"Aril has no question type {str(kind)!r}.{suggestion(kind, TYPES)} "
            f"Choose from: {listing(TYPES)}.",
            "annotation_type",
        )
    return data


AnyQuestion = Annotated[_Union, Field(discriminator="annotation_type"), BeforeValidator(_current_shape)]
_ADAPTER: TypeAdapter[Question] = TypeAdapter(AnyQuestion, config={"defer_build": True})


def make_question(data: Mapping[str, Any]) -> Question:
    """A question from its keys. Raises pydantic's ValidationError."""
    return _ADAPTER.validate_python(dict(data))


def with_companions(questions: Iterable[Question]) -> tuple[Question, ...]:
    return tuple(
        {each.name: each for question in questions for each in (question, *question.companions)}.values()
    )


def in_dependency_order(questions: Iterable[Question]) -> list[Question]:
    """Each question after those that its `display_logic` reads. Raises CycleError."""
    by_name = {question.name: question for question in questions}
    reads = {
        name: [condition.question for condition in question.display_logic.show_when]
        if question.display_logic
        else []
        for name, question in by_name.items()
    }
    return [by_name[name] for name in TopologicalSorter(reads).static_order() if name in by_name]


def check_questions(
    questions: Iterable[Question], *path: str | int, earlier: Iterable[Question] = ()
) -> Iterator[Mistake]:
    """The mistakes in a list of questions at `path`, whose conditions may also read `earlier` ones."""
    questions = list(questions)
    known = {question.name: question for question in with_companions([*earlier, *questions])}
    for index, name in repeated(question.name for question in questions):
        yield Mistake(f"Two questions are named {name!r}. Rename one.", *path, index, "name")
    parts = {
        key: question.name
        for question in questions
        for key in (*(m.key for m in question.measures()), *(c.name for c in question.companions))
    }
    for index, question in enumerate(questions):
        if parts.get(question.name, question.name) != question.name:
            yield Mistake(f"This names a part of {parts[question.name]!r}. Rename it.", *path, index, "name")
        if isinstance(question, Reversible) and question.reverse_of:
            scale = question.measures()[0].bounds
            alike = [
                q.name
                for q in known.values()
                if isinstance(q, Reversible) and not q.reverse and q.measures()[0].bounds == scale
            ]
            if question.reverse_of not in alike:
                message = f"Name a plainly worded question on the same scale: {listing(alike) or 'add one'}."
                yield Mistake(message, *path, index, "reverse_of")
        names = names_of(question.options)
        for label in question.label_requirement.required_label:
            if names and label not in names:
                message = f"{label!r} is not one of the labels. Choose from: {listing(names)}."
                yield Mistake(message, *path, index, "label_requirement")
        for mistake in _check_logic(question, known):
            yield Mistake(str(mistake), *path, index, "display_logic", "show_when", *mistake.path)
    try:
        in_dependency_order(questions)
    except CycleError as error:
        circle = error.args[1]
        index = next(n for n, question in enumerate(questions) if question.name == circle[0])
        message = f"These questions wait for each other: {' -> '.join(circle)}. Remove one condition."
        yield Mistake(message, *path, index, "display_logic")


def _check_logic(question: Question, known: Mapping[str, Question]) -> Iterator[Mistake]:
    for n, condition in enumerate(question.display_logic.show_when if question.display_logic else ()):
        other = known.get(condition.question)
        if other is None:
            yield Mistake(f"No question is named {condition.question!r}. Choose from: {listing(known)}.", n)
        elif condition.operator == "equals" and isinstance(other, SingleChoice | Multiselect | Likert):
            names = names_of(other.options)
            if not any(condition.holds(name) for name in names) and as_number(condition.values[0]) is None:
                message = (
                    f"{other.name!r} can never be {listing(condition.values)}. Choose from: {listing(names)}."
                )
                yield Mistake(message, n, "value")
