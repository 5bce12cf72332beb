"""Finding the header among a file's first rows, and matching its names loosely."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple
from unicodedata import normalize

SAMPLE_ROWS = 100
_TITLE_ROWS = 30


def loose(name: str) -> str:
    """A name without its letter case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_\-\ufeff]+", "", normalize("NFKC", name).casefold())


class Header(NamedTuple):
    """A guess at the header. Of two guesses, the greater is the better."""

    known_names: int
    regularity: float
    width: int
    position: int


def find_header(rows: Sequence[Sequence[str]], expect: Collection[str]) -> Header:
    """The row with most of the expected names, or else the first that is too full to be a title."""
    if not rows:
        return Header(0, 0, 0, 0)
    width, count = max(Counter(map(len, rows)).items(), key=lambda pair: (pair[1], pair[0]))
    wanted = set(map(loose, expect))
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:_TITLE_ROWS]]
    usual = sorted(filled)[len(filled) // 2]

    def merit(position: int) -> tuple[int, bool, int]:
        known = wanted.intersection(loose(cell) for cell in rows[position] if len(cell) < 200)
        return len(known), filled[position] * 2 > usual, -position

    known, _, position = max(map(merit, range(len(filled))))
    return Header(known, count / len(rows) if width > 1 else 0, width, -position)
