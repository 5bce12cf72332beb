"""The values of a JSON array or of JSON Lines, one at a time, each with its line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tabular import limits
from tabular.cells import WrittenFloat
from tabular.errors import TableError
from tabular.source import TextFile

_DECODER = json.JSONDecoder(parse_float=WrittenFloat, parse_constant=lambda _: None, strict=False)
_GAP = re.compile(r"(?:[\s,\ufeff]+|```\w*)*")
_UNSTORABLE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])|\0")
_LOOKAHEAD = 32  # a token cut by the end of a block fails this close to that end


class JsonValues:
    def __init__(self, text: TextFile, longest: int = limits.RECORD_CHARACTERS) -> None:
        self._longest = longest
        self._name, self._blocks = text.name, text.blocks()
        self._buffer, self._at, self._line = "", 0, 1

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        in_array = False
        while mark := self._next_mark():
            if mark == ("]" if in_array else "["):
                in_array = not in_array
                self._at += 1
            else:
                yield self._line, self._value()
        if in_array:
            raise self._error("The file ends before its list is closed. Check that it was saved in full.")

    def _next_mark(self) -> str:
        while True:
            gap = _GAP.match(self._buffer, self._at)
            assert gap
            self._move(gap.end())
            if len(self._buffer) - self._at > _LOOKAHEAD or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
                break
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or len(self._buffer) - error.pos < _LOOKAHEAD
                if not (cut and self._fill()):
                    self._move(error.pos)
                    problem = error.msg.removesuffix(" at").removesuffix(" starting").lower()
                    raise self._error(f"This is not valid JSON ({problem}). Correct it there.") from None
            except RecursionError:
                raise self._too_deep() from None
            except ValueError:
                raise self._error("A number has thousands of digits. Put it in quotes.") from None
        raw = self._buffer[self._at : end]
        deep = raw.count("[") + raw.count("{") > limits.NESTING
        if deep or len(raw) > limits.CELL_CHARACTERS or _UNSTORABLE.search(raw):
            value = self._checked(value, 1)
        self._line += raw.count("\n")
        self._at = end
        return value

    def _checked(self, value: Any, depth: int) -> Any:
        """The value within the limits, without NUL or the half emoji that cutting a text leaves."""
        if isinstance(value, str):
            if len(value) > limits.CELL_CHARACTERS:
                raise self._error(
                    f"A text holds more than {limits.CELL_CHARACTERS:,} characters. Shorten it."
                )
            return value.replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if not isinstance(value, list | dict):
            return value
        if depth > limits.NESTING:
            raise self._too_deep()
        if isinstance(value, list):
            return [self._checked(each, depth + 1) for each in value]
        return {self._checked(key, depth): self._checked(each, depth + 1) for key, each in value.items()}

    def _fill(self) -> bool:
        """Double what is held, so that a long value is parsed a few times and not once a block."""
        parts = [self._buffer[self._at :]]
        held = size = len(parts[0])
        if held > self._longest:
            raise self._error(
                f"One JSON value holds more than {self._longest:,} characters. "
                "Save the rows as a plain list, or one on each line."
            )
        for block in self._blocks:
            parts.append(block)
            size += len(block)
            if size > min(2 * held, self._longest):
                break
        if len(parts) > 1:
            self._buffer, self._at = "".join(parts), 0
        return len(parts) > 1

    def _move(self, to: int) -> None:
        self._line += self._buffer.count("\n", self._at, to)
        self._at = to

    def _too_deep(self) -> TableError:
        return self._error(f"Lists and objects are nested more than {limits.NESTING} deep. Flatten them.")

    def _error(self, problem: str) -> TableError:
        return TableError(problem, self._name, self._line)
