"""A cell of any format as text, and the apostrophe that keeps text from being run as a formula."""

import json
import re
from datetime import date, datetime, time
from unicodedata import normalize

# What R and pandas write for a missing value. It is one only where it could not be an answer.
MISSING = frozenset({"NA", "NaN", "nan"})

_GUARDED = re.compile(r"'+\s*[=+\-@]")
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_CALL = re.compile(r"'+\s*[=+\-@]|\s*(=|[+\-@].*[(|!])", re.DOTALL)
_INERT = re.compile(r"[+-]?(\d+(?:\.\d*)?|\.\d+)([eE][+-]?\d+)?|[=+\-@]|\++|-+")
_ROUNDED = re.compile(r"\d[.,]\d+[eE]\+[12]\d")


class WrittenFloat(float):
    """A JSON number that remembers its spelling: as an id, 1.10 is not 1.1."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, WrittenFloat):
        return value.text
    if isinstance(value, float):
        return "" if value != value else float.__repr__(value)
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=as_text)
    return str(value)


def tidy(cell: str) -> str:
    """Drop the differences that nobody sees: spaces around a value, and how its accents are stored."""
    return normalize("NFC", cell.strip())


def guard(text: str, exact: bool = False) -> str:
    """Put an apostrophe before text that a spreadsheet would work out. Signed numbers stay as they are.

    With `exact`, names such as -x7Qa or @ada stay too: they can call nothing.
    """
    risky = (_CALL if exact else _FORMULA).match(text)
    return "'" + text if risky and not _INERT.fullmatch(text) else text


def unguard(cell: str) -> str:
    """`tidy`, for a file that Aril wrote."""
    text = tidy(cell)
    return text[1:] if text[:1] == "'" and _GUARDED.match(text) else text


def id_problem(text: str, what: str) -> str | None:
    """Why the text cannot serve as an id, if it cannot."""
    if not text:
        return f"The {what} is empty. Fill it in, or delete the row."
    if "+" in text and _ROUNDED.fullmatch(text):
        return (
            f"The {what} {text} is a long number that a spreadsheet has rounded. "
            "Go back to the original file, and keep that column as text."
        )
    return None


def is_true(text: str) -> bool:
    """A spreadsheet saves TRUE in its user's language."""
    return text.casefold() in ("true", "yes", "1", "1.0", "wahr", "vrai", "verdadero", "vero", "waar")
