"""What is wrong with a study file, or was not applied, and where."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from projects.schema import Mistake, Mistakes, Place, suggestion

MOST_SHOWN = 50


@dataclass(frozen=True, order=True)
class Problem:
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.message}" if place else self.message


class StudyFileError(ValueError):
    """Every mistake that was found, each with its line and a remedy."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(sorted(set(problems)))
        lines = [str(problem) for problem in self.problems[:MOST_SHOWN]]
        if len(self.problems) > MOST_SHOWN:
            lines.append(f"There are {len(self.problems) - MOST_SHOWN} more.")
        super().__init__("\n".join(lines))


def place_at(tree: Any, path: Sequence[str | int], default: Place) -> Place:
    """The place of the deepest value on the path. Steps that the tree lacks (a union's tag) are skipped."""
    place: Place = getattr(tree, "place", default)
    for step in path:
        if isinstance(tree, dict) and step in tree:
            key = next(key for key in tree if key == step)
            tree = tree[step]
            place = getattr(key, "place", None) or getattr(tree, "place", place)
        elif isinstance(tree, list) and isinstance(step, int) and step < len(tree):
            tree = tree[step]
            place = getattr(tree, "place", place)
    return place


def explained(error: ValidationError, tree: Any, default: Place) -> Iterator[Problem]:
    seen: set[tuple[Place, str]] = set()
    details = error.errors(include_url=False)
    for detail in details:
        path = detail["loc"]
        cause = detail.get("ctx", {}).get("error")
        if isinstance(cause, Mistake | Mistakes):
            for mistake in cause.mistakes if isinstance(cause, Mistakes) else [cause]:
                place = place_at(tree, (*path, *mistake.path), default)
                yield Problem(place.file, place.line, str(mistake))
            continue
        # A list whose entries were refused is not also too short.
        if detail["type"] == "too_short" and any(d["loc"][: len(path)] == path != d["loc"] for d in details):
            continue
        place = place_at(tree, path, default)
        if isinstance(detail["input"], str):
            place = getattr(detail["input"], "place", place)
        key = _key_of(path)
        # Each branch of a union complains about the same value; the first is enough.
        if (place, key) not in seen:
            seen.add((place, key))
            yield Problem(place.file, place.line, _worded(detail, key))


def _key_of(path: Sequence[str | int]) -> str:
    names = [step for step in path if isinstance(step, str) and step.isidentifier()]
    return next(
        (name for name in reversed(names) if name not in ("str", "int", "float", "bool")), "the study"
    )


def _worded(detail: ErrorDetails, key: str) -> str:
    kind, given, limits = detail["type"], detail["input"], detail.get("ctx", {})
    shown = repr(str(given)[:60]) if isinstance(given, str | int | float) else _shape(given)
    if kind == "missing":
        written = [name for name in given if suggestion(name, [key])] if isinstance(given, dict) else []
        return f"`{key}` is missing. " + (
            f"Correct {str(written[0])!r} to `{key}`." if written else "Add it."
        )
    if kind == "value_error":
        return str(limits["error"])
    if kind == "literal_error":
        return f"`{key}` cannot be {shown}. Write {limits['expected']}."
    if kind in ("too_short", "string_too_short"):
        least = limits["min_length"]
        return f"`{key}` is empty. Fill it in." if least == 1 else f"`{key}` needs at least {least} entries."
    if kind in ("too_long", "string_too_long"):
        return f"`{key}` is too long. Shorten it to {limits['max_length']:,} or fewer."
    for prefixes, wanted in _WANTED.items():
        if kind.startswith(prefixes):
            return f"`{key}` is {shown}. Write {wanted.format_map(limits)}."
    return f"`{key}` is {shown}. {detail['msg']}."


def _shape(value: object) -> str:
    return "a list" if isinstance(value, list) else "a block" if isinstance(value, dict) else "empty"


_WANTED = {
    ("int_",): "a whole number, such as 3",
    ("float_", "finite_"): "a number, such as 0.5",
    ("bool_",): "true or false",
    ("string_type",): "text, in quotes if it holds a colon or brackets",
    ("tuple_", "list_"): "a list, such as [first, second]",
    ("model_", "dict_"): "a block of `key: value` lines",
    ("greater_than_equal",): "{ge} or more",
    ("greater_than",): "more than {gt}",
    ("less_than_equal",): "{le} or less",
    ("less_than",): "less than {lt}",
}
