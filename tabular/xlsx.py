"""Writing a workbook: the table on one sheet, and its data dictionary on another."""

import math
from collections.abc import Iterable, Sequence
from typing import IO, Any

from xlsxwriter import Workbook

from tabular.cells import as_text
from tabular.errors import TableError
from tabular.writing import Field

_ROWS, _COLUMNS, _CHARACTERS = 1_048_576, 16_384, 32_767
_REMEDY = "Choose CSV, JSON Lines or Parquet."


def write_xlsx(file: IO[bytes], fields: Sequence[Field], rows: Iterable[Sequence[Any]]) -> None:
    if len(fields) > _COLUMNS:
        raise TableError(f"An Excel sheet holds at most {_COLUMNS:,} columns. {_REMEDY}")
    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        _sheet(book, "data", [field.name for field in fields], rows)
        if any(field.about for field in fields):
            entries = [(field.name, field.kind, field.about) for field in fields]
            _sheet(book, "dictionary", ["column", "type", "meaning"], entries)


def _sheet(book: Workbook, title: str, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    sheet = book.add_worksheet(title)
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(names) - 1, 18)
    bold = book.add_format({"bold": True})
    for column, name in enumerate(names):
        sheet.write_string(0, column, name, bold)
    for row, values in enumerate(rows, 1):
        if row == _ROWS:
            raise TableError(f"An Excel sheet holds at most {_ROWS - 1:,} rows. {_REMEDY}")
        for column, value in enumerate(values):
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, int | float) and math.isfinite(value) and abs(value) < 1e15:
                sheet.write_number(row, column, value)
            elif text := as_text(value):
                if len(text) > _CHARACTERS:
                    raise TableError(f"Row {row + 1} has a text too long for an Excel cell. {_REMEDY}")
                if text.startswith("<r>") and text.endswith("</r>"):
                    # XlsxWriter would take this for its own markup, and write it unescaped.
                    sheet.write_rich_string(row, column, text[0], text[1], text[2:])
                else:
                    sheet.write_string(row, column, text)
