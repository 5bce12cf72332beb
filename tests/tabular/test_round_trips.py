import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabular import Field, TableError, open_table, parse_number, parse_time, write_table
from tabular.cells import tidy
from tabular.writing import FORMATS

IN_PROCESS = [format for format in FORMATS if format != "xlsx"]  # a workbook costs a process
quick = settings(max_examples=40, deadline=None, derandomize=True)
tricky = st.text("=+-@'\",;\t\n|1.e(é ", max_size=6)
anything = st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]), max_size=12)
cell = (tricky | anything | st.sampled_from(["007", "NA", "<r>&</r>", "_x0041_"])).map(tidy)


def written(rows, **options):
    file = io.BytesIO()
    write_table(file, ["item", "label"], rows, **options)
    return file.getvalue()


@pytest.mark.parametrize(("format", "exact"), [*((each, False) for each in IN_PROCESS), ("csv", True)])
@quick
@given(rows=st.lists(st.lists(cell, min_size=2, max_size=2).filter(any), min_size=1, max_size=5))
def test_what_is_written_reads_back(format, exact, rows):
    with open_table(io.BytesIO(written(rows, format=format, exact=exact)), expect=["item", "label"]) as table:
        assert [cells for _, cells in table] == rows


@settings(quick, max_examples=4)
@given(st.lists(st.lists(cell, min_size=2, max_size=2).filter(any), min_size=30, max_size=60))
def test_a_workbook_reads_back(rows):
    with open_table(io.BytesIO(written(rows, format="xlsx")), expect=["item", "label"]) as table:
        assert [cells for _, cells in table] == rows


@pytest.mark.parametrize(
    ("text", "guarded", "guarded_when_exact"),
    [
        ("=1+1", True, True),
        ("@SUM(A1)", True, True),
        ("-2+3+cmd|' /C calc'!A0", True, True),
        (" =A1", True, True),
        ("-x7Qa", True, False),
        ("@ada", True, False),
        ("-1", False, False),
        ("+1.5", False, False),
        ("--", False, False),
        ("=", False, False),
    ],
)
def test_formulas_stay_text_and_signed_numbers_stay_numbers(text, guarded, guarded_when_exact):
    for exact, expected in ((False, guarded), (True, guarded_when_exact)):
        _, row = csv.reader(io.StringIO(written([[text, -2.5]], exact=exact).decode()))
        assert row == ["'" * expected + text, "-2.5"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "labels.xlsx"
    path.write_text("old")
    with pytest.raises(TableError, match="too long for an Excel cell"):
        write_table(path, [Field("text")], [["x" * 40_000]])
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("format", IN_PROCESS)
@quick
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), st.binary(max_size=3)), max_size=4))
def test_a_damaged_file_gives_rows_or_a_clear_error(format, edits):
    content = bytearray(written([["1", 'a "b"'], ["2", "é\nc"]], format=format))
    for share, length, replacement in edits:
        at = int(share * len(content))
        content[at : at + length] = replacement
    with suppress(TableError), open_table(io.BytesIO(content), expect=["item"]) as table:
        assert all(len(cells) == len(table.columns) for _, cells in table)


@settings(quick, max_examples=200)
@given(st.text("0123456789-+:/., TZeMar٣", max_size=24))
def test_any_text_gives_a_value_or_a_clear_error(text):
    with suppress(TableError):
        assert parse_time(text).utcoffset().total_seconds() == 0
    with suppress(TableError):
        assert parse_number(text) - parse_number(text) == 0
