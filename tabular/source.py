"""Where a table comes from, and its bytes as text."""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, TypeAlias

from tabular import limits
from tabular.errors import TableError, quoted

Source: TypeAlias = str | os.PathLike[str] | IO[bytes]

# What spreadsheets and editors save in. Leaving out the rest keeps short files from being taken for exotica.
# Central European cp1250 is left out too: it outscores cp1252 on Western names, and turns Muñoz into Muńoz.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (1251, 1252, 1253, 1254, 1255, 1256, 932, 949)),
    *("gb18030", "big5", "euc-jp", "koi8-r"),
)
EXAMINED = 8 * limits.MB


@dataclass(frozen=True)
class ReadOptions:
    """What a user may say about a file when the defaults read it wrongly."""

    encoding: str | None = None
    sheet: str | None = None
    header: bool = True


class TextFile:
    """A binary file that can be read as text any number of times."""

    def __init__(self, file: IO[bytes], name: str, encoding: str | None) -> None:
        self.file, self.name = file, name
        encoding = encoding or self._detect()
        try:
            self.encoding = codecs.lookup(encoding).name
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except (LookupError, ValueError):
            problem = f"{quoted(encoding)} is not an encoding. Try utf-8, utf-16 or windows-1252."
            raise TableError(problem, name) from None

    def _detect(self) -> str:
        import chardet

        self.file.seek(0)
        found = chardet.detect(self.file.read(EXAMINED), max_bytes=EXAMINED, include_encodings=ENCODINGS)
        if found["encoding"] is None:
            raise TableError("This does not look like text. If it is, name its encoding.", self.name)
        return found["encoding"].replace("ascii", "utf-8")  # a superset, for the part that was not examined

    def blocks(self, size: int = limits.MB // 4) -> Iterator[str]:
        """The text from its start, with every kind of line end as \\n."""
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(self.encoding)(), translate=True)
        offset, line = 0, 1
        while True:
            self.file.seek(offset)
            raw = self.file.read(size)
            with self._decoding(line):
                block = decoder.decode(raw, final=not raw)
            if block:
                yield block if offset else block.removeprefix("\ufeff")
            if not raw:
                return
            offset += len(raw)
            line += block.count("\n")

    @contextmanager
    def _decoding(self, line: int) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise TableError(
                f"This is not {self.encoding} text. Name the file's encoding (such as windows-1252), "
                "or save it as UTF-8.",
                self.name,
                line,
            ) from None
