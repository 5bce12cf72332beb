"""A result as a folder: items.csv, annotators.csv, groups.csv and summary.json."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from crowdstats.results import Result
from crowdstats.tables import Block, blocks
from tabular import write_table

FILES = ("items.csv", "annotators.csv", "groups.csv", "summary.json")


def write_result(result: Result, folder: Path, notes: Sequence[str] = ()) -> list[str]:
    """Write the files and name them. Earlier results in the folder are replaced only once all are written."""
    folder.mkdir(parents=True, exist_ok=True)
    summary = result.summary() | {"notes": [*notes, *result.notes]}
    with TemporaryDirectory(dir=folder, prefix=".draft-") as name:
        draft = Path(name)
        for table in ["items", "annotators"] + ["groups"] * (result.groups is not None):
            first = next(rest := blocks(result, table))
            decimals = None if table == "annotators" else 6 if result.votes.dtype is np.float32 else 8
            rows = chain.from_iterable(_rows(block, decimals) for block in chain([first], rest))
            write_table(draft / f"{table}.csv", list(first), rows, exact=True)
        text = json.dumps(summary, indent=2, ensure_ascii=False, allow_nan=False, default=str)
        (draft / "summary.json").write_text(text + "\n", encoding="utf-8")
        written = [file for file in FILES if (draft / file).exists()]
        for file in written:
            (draft / file).replace(folder / file)
    stale = folder / "groups.csv"
    if result.groups is None and stale.is_file() and _is_ours(stale):
        stale.unlink()
    return written


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(21) == b"item,group,label,n,p_"


def _rows(block: Block, decimals: int | None) -> Iterator[tuple[Any, ...]]:
    return zip(*(_cells(name, column, decimals) for name, column in block.items()), strict=True)


def _cells(name: str, column: Any, decimals: int | None) -> Any:
    if not isinstance(column, np.ndarray):
        return column
    if column.dtype.kind != "f":
        return column.tolist()
    if decimals and not name.startswith("score"):
        column = np.round(column.astype(float), decimals)
    # Spelling numbers is most of the cost of writing, and many of them repeat.
    values, places = np.unique(column, return_inverse=True)
    return np.array([f"{value:.8g}" for value in values.tolist()], object)[places].tolist()
