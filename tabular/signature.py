"""Telling Aril's own CSV files from others. Only in its own is an apostrophe before = + - or @ not text."""

from collections.abc import Sequence

# Labels, annotators and results are known by their columns, also after another program has saved them again.
_OUR_COLUMNS = (
    {"item", "annotator", "scheme", "value", "timestamp", "seconds"},
    {"annotator", "flagged"},
    {"item", "label", "confidence", "entropy"},
)


def our_header(names: Sequence[str], separator: str) -> str:
    """Any other table, such as items, has needless quotes around one name. CSV parsers drop them."""
    plain = [at for at, name in enumerate(names) if set(name).isdisjoint(f'"\r\n{separator}')]
    bare = set(plain if _has_our_columns(names) else plain[:-1])
    return separator.join(
        name if at in bare else '"' + name.replace('"', '""') + '"' for at, name in enumerate(names)
    )


def is_our_header(line: str, names: Sequence[str], separator: str) -> bool:
    return _has_our_columns(names) or (bool(names) and line.rstrip("\n") == our_header(names, separator))


def _has_our_columns(names: Sequence[str]) -> bool:
    return any(own.issubset(names) for own in _OUR_COLUMNS)
