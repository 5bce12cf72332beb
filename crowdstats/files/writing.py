"""A result as a folder: items.csv, annotators.csv, groups.csv and summary.json."""

import csv
import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import numpy as np

from crowdstats.files.spelling import Bytes, plain_cells, share_cells, spell_rows
from crowdstats.results import Result
from crowdstats.tables import Block, blocks
from tabular import stream_table
from tabular.cells import as_text, guard

FILES = ("items.csv", "annotators.csv", "groups.csv", "summary.json")


def write_result(result: Result, folder: Path, notes: Sequence[str] = ()) -> list[str]:
    """Write the files and name them. Earlier results in the folder are replaced only once all are written."""
    folder.mkdir(parents=True, exist_ok=True)
    summary = result.summary() | {"notes": [*notes, *result.notes]}
    with TemporaryDirectory(dir=folder, prefix=".draft-") as name:
        draft = Path(name)
        for table in ["items", "annotators"] + ["groups"] * (result.groups is not None):
            with (draft / f"{table}.csv").open("wb") as file:
                file.writelines(_csv(blocks(result, table), 6 if result.votes.dtype is np.float32 else 8))
        text = json.dumps(summary, indent=2, ensure_ascii=False, allow_nan=False, default=str)
        (draft / "summary.json").write_text(text + "\n", encoding="utf-8")
        written = [name for name in FILES if (draft / name).exists()]
        for name in written:
            (draft / name).replace(folder / name)
    stale = folder / "groups.csv"
    if result.groups is None and stale.is_file() and _is_ours(stale):
        stale.unlink()
    return written


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(21) == b"item,group,label,n,p_"


def _csv(table: Iterator[Block], decimals: int) -> Iterator[bytes]:
    for number, block in enumerate(table):
        if "annotator" in block:
            columns = [
                column.tolist() if isinstance(column, np.ndarray) else column for column in block.values()
            ]
            yield from stream_table(list(block), zip(*columns, strict=True), exact=True)
            continue
        if number == 0:
            yield from stream_table(list(block), [], exact=True)
        # In the tables of items and groups, the text comes first and the rest are numbers.
        texts = [column for column in block.values() if not isinstance(column, np.ndarray)]
        cells: list[Bytes] = []
        for are_shares, names in groupby(list(block)[len(texts) :], _holds_shares):
            columns = [block[name] for name in names]
            cells += (
                [share_cells(np.column_stack(columns), decimals)] if are_shares else map(plain_cells, columns)
            )
        yield b"".join(map(b"%b%b\r\n".__mod__, zip(_text_rows(texts), spell_rows(cells), strict=True)))


def _holds_shares(name: str) -> bool:
    return name.startswith(("p_", "soft_")) or name in ("confidence", "entropy", "divisive")


def _text_rows(columns: Sequence[Sequence[Any]]) -> list[bytes]:
    lines: list[str] = []
    safe = [
        map({value: guard(as_text(value), exact=True) for value in set(column)}.get, column)
        for column in columns
    ]
    csv.writer(SimpleNamespace(write=lines.append)).writerows(zip(*safe, strict=True))
    return [line.removesuffix("\r\n").encode(errors="replace") for line in lines]
