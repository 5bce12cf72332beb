"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from tabular import limits
from tabular.cells import as_text
from tabular.errors import TableError, listed, quoted
from tabular.grid import Grid, sample_of
from tabular.headers import find_header, loose
from tabular.source import ReadOptions
from tabular.table import Row

_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d{1,12})""")


class Workbook(Grid):
    format = "xlsx"

    def __init__(self, file: IO[bytes], name: str, expect: Collection[str], options: ReadOptions) -> None:
        super().__init__(file, name)
        self._row = 0
        with self._reading():
            self._check_size()
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
            names = self._candidates(book, options.sheet)
            best = None
            for each in names:
                self._sheet = book.get_sheet_by_name(each, load_merged_cells=False)
                sample = sample_of(self._lines())
                header = find_header([cells for _, cells in sample], expect)
                if best is None or (header.known_names, bool(sample)) > best[0]:
                    best = (header.known_names, bool(sample)), self._sheet, sample, header.position
        if best is None:
            raise self.error("The workbook has no visible sheet.")
        _, self._sheet, sample, position = best
        if len(names) > 1:
            self.notes.append(f"{name}: read the sheet {quoted(self._sheet.name)}, of {listed(names)}.")
        self._take_header(sample, position if options.header else None)

    def _candidates(self, book: CalamineWorkbook, wanted: str | None) -> list[str]:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if not wanted:
            return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if named := [sheet.name for sheet in sheets if loose(sheet.name) == loose(wanted)]:
            return named[:1]
        raise self.error(f"There is no sheet {quoted(wanted)}. The sheets are {listed(book.sheet_names)}.")

    def _check_size(self) -> None:
        too_large = self.error(
            f"The workbook unpacks to over {limits.WORKBOOK_BYTES // limits.MB} MB, or a sheet spans more "
            f"than {limits.WORKBOOK_CELLS:,} cells. Delete stray cells far from the table, or save it as CSV."
        )
        if self.size > limits.WORKBOOK_BYTES:
            raise too_large
        if not zipfile.is_zipfile(self.file):
            return
        with zipfile.ZipFile(self.file) as package:
            if sum(member.file_size for member in package.infolist()) > limits.WORKBOOK_BYTES:
                raise too_large
            for member in package.infolist():
                with package.open(member) as part:
                    if _cells_spanned(part) > limits.WORKBOOK_CELLS:
                        raise too_large

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except TableError:
            raise
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
            raise self.error(
                "This workbook cannot be read: it is damaged, has a password, or is another kind of file. "
                "Open it, and save it again as .xlsx or CSV."
            ) from None

    @property
    def progress(self) -> float:
        return min(1.0, self._row / (self._sheet.total_height + 1))

    def _lines(self) -> Iterator[Row]:
        if self._sheet.start is None:
            return
        for number, values in enumerate(self._sheet.iter_rows(preserve_errors=True), 1):
            self._row = number
            cells = list(map(_text, values))
            if max(map(len, cells), default=0) > limits.CELL_CHARACTERS:
                raise self._too_long(self._row)
            yield self._row, cells


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\0", "").replace("\r\n", "\n")
    if isinstance(value, float | int) and not isinstance(value, bool):
        return f"{value:.15g}".upper()  # the digits that a spreadsheet keeps and shows
    return value.value if isinstance(value, CellError) else as_text(value)


def _cells_spanned(part: IO[bytes]) -> int:
    """Rows times columns, from the cells' own addresses: the size that a sheet declares may be untrue."""
    rows, columns, tail = 0, 1, b""
    while block := part.read(limits.MB):
        if found := _CELL.findall(tail + block):
            letters, numbers = map(set, zip(*found, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
        tail = block[-64:]
    return rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:8].upper())))
