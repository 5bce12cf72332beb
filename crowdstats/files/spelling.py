"""Columns of numbers as CSV text, a whole table at a time.

Results hold a probability for every item and class, and spelling those one by one would take several times
longer than the statistics. Here each cell is a fixed number of bytes, padded with zeros that are
then dropped.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]


def spell_rows(cells: Sequence[Bytes]) -> list[bytes]:
    """One line for each row of the tables of cells, which begins with a comma."""
    table = np.hstack([*cells, np.full((len(cells[0]), 1), ord("\n"), np.uint8)])
    return table.tobytes().translate(None, b"\0").splitlines()


def share_cells(shares: NDArray[Any], decimals: int) -> Bytes:
    """Rows of numbers from 0 to 1, to at most 8 decimals, without trailing zeros."""
    units = np.rint(np.multiply(shares, 10**decimals, dtype=float)).astype(np.int32) * 10 ** (8 - decimals)
    upper, last = np.divmod(units, 10_000)
    whole, first = np.divmod(upper, 10_000)
    digits, cells = _digits(), np.empty((*units.shape, 3), np.uint32)
    cells[..., 0] = _words([",0.", ",1."])[whole]
    cells[..., 1] = digits[np.where(last, first, first + 10_000)]
    cells[..., 2] = np.where(last, digits[last + 10_000], 0)
    return cells.view(np.uint8).reshape(len(units), -1)


def plain_cells(column: NDArray[Any]) -> Bytes:
    """Truth values, counts, or any numbers to 8 significant digits."""
    values, places = np.unique(column, return_inverse=True)
    form = ",{:.8g}" if column.dtype.kind == "f" else ",{}"
    texts = np.array([form.format(value).lower() for value in values.tolist()], bytes)
    return texts[places].view(np.uint8).reshape(len(column), -1)


@cache
def _digits() -> NDArray[np.uint32]:
    """Every four digits, and then the same again without trailing zeros."""
    full = [f"{number:04}" for number in range(10_000)]
    return _words(full + [text.rstrip("0") or "0" for text in full])


def _words(texts: list[str]) -> NDArray[np.uint32]:
    return np.array(texts, "S4").view(np.uint32)
