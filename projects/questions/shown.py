"""Parts of an item that a question shows itself. They stay text, whatever they hold."""

from collections.abc import Mapping
from typing import Any

from django.utils.html import escape
from django.utils.safestring import SafeString

from projects.questions.labels import Label
from tabular.cells import as_text

# Remembered HTML has a slot where each item's own words go. No stored text can hold a NUL.
TEXT_SLOT, STAND_IN = "<!--text-->", "\0"
_NAME_KEYS = ("id", "source_id", "name", "system", "model")
_TEXT_KEYS = ("text", "content", "response", "output", "label", "title")


class Verbatim(Label):
    @classmethod
    def of(cls, name: str, text: str) -> Label:
        return cls.model_construct(name=name, text=text)

    @property
    def shown(self) -> SafeString:
        return SafeString(TEXT_SLOT) if self.text == STAND_IN else escape(self.text)


def words_of(entry: Any) -> tuple[str, str]:
    """The name and the text of one entry of an item's list. A bare text is its own name."""
    if not isinstance(entry, Mapping):
        return as_text(entry), as_text(entry)
    name = next((as_text(entry[key]) for key in _NAME_KEYS if key in entry), "")
    text = next((as_text(entry[key]) for key in _TEXT_KEYS if key in entry), None)
    if text is None:
        text = (
            "\n".join(f"{key}: {as_text(value)}" for key, value in entry.items() if key not in _NAME_KEYS)
            or name
        )
    return name or text, text


def as_lines(value: Any) -> str:
    """A field that is not a text, as a line for each of its entries."""
    if isinstance(value, Mapping):
        return "\n".join(f"{key}: {as_text(entry)}" for key, entry in value.items())
    if isinstance(value, list):
        return "\n".join(map(as_line, value))
    return as_text(value)


def as_line(entry: Any) -> str:
    """An entry of a list. A turn of a dialogue keeps its speaker."""
    speaker = entry.get("speaker") or entry.get("role") if isinstance(entry, Mapping) else None
    has_words = speaker and any(key in entry for key in _TEXT_KEYS)
    return f"{speaker}: {words_of(entry)[1]}" if has_words else words_of(entry)[1]
