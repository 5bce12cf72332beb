"""The process that `tabular.workbook` starts. It writes one sheet's rows to standard output."""

import marshal
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from tabular import limits
from tabular.cells import as_text
from tabular.errors import TableError, listed, quoted
from tabular.grid import sample_of
from tabular.headers import find_header, loose
from tabular.table import Row
from tabular.workbook import TOO_LARGE

DAMAGED = (
    "This workbook cannot be read: it is damaged, has a password, or is another kind of file. "
    "Open it, and save it again as .xlsx or CSV."
)


def candidates(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if not wanted:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if named := [sheet.name for sheet in sheets if loose(sheet.name) == loose(wanted)]:
        return named[:1]
    raise TableError(f"There is no sheet {quoted(wanted)}. The sheets are {listed(book.sheet_names)}.")


def rows_of(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is None:
        return
    rows: Iterator[Iterable[object]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows, 1):
        cells = list(map(text_of, values))
        if max(map(len, cells), default=0) > limits.CELL_CHARACTERS:
            raise TableError(
                f"A cell holds more than {limits.CELL_CHARACTERS:,} characters. Shorten it.", line=number
            )
        if any(cells):
            yield number, cells


def text_of(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\0", "").replace("\r\n", "\n")
    if isinstance(value, float | int) and not isinstance(value, bool):
        return f"{value:.15g}".upper()  # the digits that a spreadsheet keeps and shows
    return value.value if isinstance(value, CellError) else as_text(value)


def convert(path: Path, expect: Collection[str], wanted: str | None) -> tuple[str, list[str]]:
    def merit(sheet: CalamineSheet) -> tuple[int, bool]:
        sample = [cells for _, cells in sample_of(rows_of(sheet))]
        return find_header(sample, expect).known_names, bool(sample)

    book = CalamineWorkbook.from_path(path)
    names = candidates(book, wanted)
    rows = rows_of(
        best := max((book.get_sheet_by_name(name, load_merged_cells=False) for name in names), key=merit)
    )
    while batch := list(islice(rows, 200)):
        packed = marshal.dumps(batch)
        sys.stdout.buffer.write(len(packed).to_bytes(8) + packed)
    return best.name, names


def main() -> None:
    with suppress(ImportError, ValueError):  # not every system has these limits
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (limits.WORKBOOK_SECONDS,) * 2)
        resource.setrlimit(resource.RLIMIT_AS, (limits.WORKBOOK_MEMORY,) * 2)
    folder = Path(sys.argv[1])
    outcome: tuple[str, int | None, str, list[str]]
    try:
        outcome = "", None, *convert(folder / "workbook", *marshal.loads(sys.stdin.buffer.read()))
    except TableError as error:
        outcome = error.problem, error.line, "", []
    except MemoryError:
        outcome = TOO_LARGE, None, "", []
    except BaseException as error:  # noqa: BLE001 - on some damaged files the reader panics
        outcome = TOO_LARGE if "limit exceeded" in str(error) else DAMAGED, None, "", []
    (folder / "outcome").write_bytes(marshal.dumps(outcome))


if __name__ == "__main__":
    main()
