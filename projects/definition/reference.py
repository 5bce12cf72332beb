"""The tables of docs/study-file.md, from the model.

python -m projects.definition.reference docs/study-file.md
"""

import json
import sys
from collections.abc import Iterator
from inspect import cleandoc
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import AliasChoices
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from projects.definition.study import Study
from projects.questions import TYPES, Label, Question
from projects.questions.values import tidy
from projects.schema import Section

MARKER = "<!-- Generated from here on: python -m projects.definition.reference docs/study-file.md -->"
_WORDS = {str: "text", int: "whole number", float: "number", bool: "true or false"}


def reference() -> str:
    headings: dict[type[Section], str] = {Study: "Top level", Question: "Every question", Label: "A label"}
    study = list(_tables(Study, "", headings))
    questions = [*_tables(Question, "", headings), *_tables(Label, "", headings)]
    for name, kind in TYPES.items():
        headings[kind] = name
        questions += _tables(kind, f"{name}.", headings)
    passed_over = ", ".join(f"`{key}`" for key in sorted(Study.passed_over))
    parts = ["## The study's keys", *study, "## The questions' keys", *questions]
    return "\n\n".join([*parts, "## Potato's keys that are passed over", passed_over + "."]) + "\n"


def updated(page: str) -> str:
    return f"{page.partition(MARKER)[0]}{MARKER}\n\n{reference()}"


def _tables(section: type[Section], prefix: str, headings: dict[type[Section], str]) -> Iterator[str]:
    rows, nested = ["| Key | Value | Default | Meaning |", "| --- | --- | --- | --- |"], []
    for name, field in section.model_fields.items():
        inherited = Question if section in TYPES.values() else Label if issubclass(section, Label) else None
        if inherited not in (None, section) and name in inherited.model_fields:
            continue
        key = field.serialization_alias or name
        for block in _blocks(field.annotation):
            if block not in headings:
                headings[block] = prefix + key
                nested.append((block, f"{prefix}{key}."))
        aliases = field.validation_alias.choices if isinstance(field.validation_alias, AliasChoices) else []
        others = [f"`{alias}`" for alias in aliases if alias not in (key, name)]
        meaning = (field.description or "") + (f" Also written {', '.join(others)}." if others else "")
        cells = (f"`{key}`", _kind(field.annotation, headings), _default(field), meaning)
        rows.append(f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in cells)} |")
    about = " ".join(cleandoc(section.__doc__ or "").split())
    yield "\n\n".join(filter(None, [f"### {headings[section]}", about, "\n".join(rows)]))
    for block, path in nested:
        yield from _tables(block, path, headings)


def _blocks(annotation: Any) -> Iterator[type[Section]]:
    if not get_origin(annotation) and isinstance(annotation, type) and issubclass(annotation, Section):
        if not issubclass(annotation, Question):
            yield annotation
    elif get_origin(annotation) is not Literal:
        for argument in get_args(annotation):
            yield from _blocks(argument)


def _kind(annotation: Any, headings: dict[type[Section], str]) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _kind(arguments[0], headings)
    if origin is Literal:
        return ", ".join(f"`{choice}`" for choice in arguments if choice != "")
    if origin in (tuple, list):
        return f"list of {_kind(arguments[0], headings)}"
    if origin is dict:
        return f"names, each with {_kind(arguments[1], headings)}"
    if origin:
        return " or ".join(dict.fromkeys(_kind(each, headings) for each in arguments if each is not NoneType))
    if issubclass(annotation, Section):
        is_question = issubclass(annotation, Question)
        anchor = headings[Question if is_question else annotation].lower().replace(".", "").replace(" ", "-")
        return f"[{'question' if is_question else 'label' if annotation is Label else 'block'}](#{anchor})"
    return _WORDS.get(annotation, annotation.__name__.lower())


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default_factory or field.default in (None, "", (), {}):
        return ""
    value = to_jsonable_python(tidy(field.default) if isinstance(field.default, float) else field.default)
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


if __name__ == "__main__":
    page = Path(sys.argv[1])
    page.write_text(updated(page.read_text(encoding="utf-8")), encoding="utf-8")
