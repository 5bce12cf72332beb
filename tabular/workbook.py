"""Excel and OpenDocument workbooks.

A sheet cannot be streamed, and a few bytes can describe billions of cells. So a process of its own, with a
limit on its memory, turns the sheet into rows on disk.
"""

import marshal
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO

from tabular import limits
from tabular.errors import listed, quoted
from tabular.grid import Grid, sample_of
from tabular.headers import find_header
from tabular.source import ReadOptions
from tabular.table import Row

TOO_LARGE = (
    f"The workbook needs more than {limits.WORKBOOK_MEMORY // limits.MB:,} MB or {limits.WORKBOOK_SECONDS} "
    "seconds to open. Delete stray cells far from the table, or save it as CSV."
)


class Workbook(Grid):
    format = "xlsx"

    def __init__(
        self, file: IO[bytes], name: str, expect: Collection[str], options: ReadOptions, rows: IO[bytes]
    ) -> None:
        """`rows` is an empty scratch file."""
        super().__init__(file, name)
        self._rows, self._offset = rows, 0
        sheet, sheets = self._convert(expect, options.sheet)
        self._end = rows.seek(0, os.SEEK_END)
        if len(sheets) > 1:
            self.notes.append(f"{name}: read the sheet {quoted(sheet)}, of {listed(sheets)}.")
        sample = sample_of(self._lines())
        position = find_header([cells for _, cells in sample], expect).position
        self._take_header(sample, position if options.header else None)

    def _convert(self, expect: Collection[str], sheet: str | None) -> tuple[str, list[str]]:
        with tempfile.TemporaryDirectory(prefix="aril-") as scratch:
            with Path(scratch, "workbook").open("wb") as copy:
                self.file.seek(0)
                shutil.copyfileobj(self.file, copy)
            done = subprocess.run(
                [sys.executable, "-P", "-m", "tabular.sheets", scratch],
                input=marshal.dumps((list(expect), sheet)),
                stdout=self._rows,
                stderr=subprocess.DEVNULL,
                env=os.environ
                | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "RUST_BACKTRACE": "0"},
            )
            if done.returncode:
                raise self.error(TOO_LARGE)
            problem, line, chosen, sheets = marshal.loads(Path(scratch, "outcome").read_bytes())
        if problem:
            raise self.error(problem, line)
        return chosen, sheets

    @property
    def progress(self) -> float:
        return self._offset / max(1, self._end)

    def _lines(self) -> Iterator[Row]:
        offset = 0
        while offset < self._end:
            self._rows.seek(offset)
            size = int.from_bytes(self._rows.read(8))
            self._offset = offset = offset + 8 + size
            yield from marshal.loads(self._rows.read(size))
