"""A row for each item and a column for each annotator, with a header or, as MACE takes it, without."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from tabular.cells import MISSING
from tabular.errors import listed, quoted
from tabular.headers import loose
from tabular.labels.long import ITEM, SCHEME, LabelOptions, LongTable, Reshaped, note_once
from tabular.table import Row, Table

_NOT_PEOPLE = {
    *("", "text", "sentence", "content", "url", "image", "note", "notes", "comment", "comments", "index"),
    *("gold", "goldlabel", "truth", "groundtruth", "majority", "majorityvote", "consensus", "final"),
    *("finallabel", "adjudicated", "mean", "average", "median", "total", "agreement", "split", "source"),
    *map(loose, (*ITEM, *SCHEME)),
}
_MOST_CLASSES = 30


def _sample(table: Table) -> list[list[str]]:
    return [cells for _, cells in islice(table, max(20, 200_000 // len(table.columns)))]


def _is_key(values: Sequence[str]) -> bool:
    return all(values) and len(set(values)) == len(values)


def _people(table: Table, item: int | None, sample: list[list[str]], keep: Collection[str]) -> list[int]:
    """The columns that hold labels. One whose several values are all its own holds something else."""
    others = _NOT_PEOPLE | set(map(loose, keep))
    named = [at for at, name in enumerate(table.columns) if at != item and loose(name) not in others]
    values = {at: {_folded(row[at]) for row in sample} - {""} for at in named}
    uses = Counter(value for each in values.values() for value in each)
    numeric = all(map(_is_number, uses.keys() - {"na", "nan"}))
    return [
        at for at, own in values.items() if numeric or len(own) < 3 or any(uses[each] > 1 for each in own)
    ]


def _folded(label: str) -> str:
    return label.casefold().removesuffix(".0")


def _is_number(text: str) -> bool:
    return text.lstrip("+-").replace(".", "", 1).replace(",", "", 1).isdigit()


def _item_column(table: Table, options: LabelOptions, sample: list[list[str]]) -> int | None:
    if options.item:
        return table.column(options.item, remedy="Name the right one with --item-col.")
    if (named := table.find(*ITEM)) is not None:
        return named
    first = [row[0] for row in sample]
    labels = {cell for row in sample for cell in row[1:]}
    return 0 if _is_key(first) and not labels.issuperset(first) else None


def looks_wide(table: Table, options: LabelOptions, keep: Collection[str]) -> bool:
    """Each item once, and two or more columns that draw on the same labels."""
    sample = _sample(table)
    item = _item_column(table, options, sample)
    if item is None or not _is_key([row[item] for row in sample if row[item]]):
        return False
    people = _people(table, item, sample, keep)
    uses = Counter(value for at in people for value in {_folded(row[at]) for row in sample} - {""})
    return max(uses.values(), default=0) > 1


def looks_like_mace(table: Table) -> bool:
    """The supposed header is one more row of labels, and the rows are not item, annotator, label."""
    sample = _sample(table)
    labels = {cell for row in sample for cell in row} | {""}
    first = set(table.columns)
    if len(table.columns) < 2 or len(labels) > _MOST_CLASSES:
        return False
    if not (labels >= first or all(map(_is_number, (first | labels) - {""}))):
        return False
    pairs = [f"{row[0]}\0{row[1]}" for row in sample]
    return len(table.columns) != 3 or not all(map(all, sample)) or not _is_key(pairs)


def wide(table: Table, options: LabelOptions, keep: Collection[str]) -> LongTable:
    sample = _sample(table)
    item = _item_column(table, options, sample)
    people = _people(table, item, sample, keep)
    for name, count in Counter(table.columns[at] for at in people).items():
        if count > 1:
            raise table.error(f"{count} columns are called {quoted(name)}. Give each annotator one column.")
    note_once(table, f"read each of {listed(table.columns[at] for at in people)} as an annotator.")
    details = sorted(at for at in set(range(len(table.columns))) - {item, *people} if table.columns[at])
    if details:
        note_once(table, f"did not take {listed(table.columns[at] for at in details)} for annotators.")
    return _melted(table, "wide", item, people, details)


def mace(table: Table) -> LongTable:
    note_once(table, "read with no header, as MACE's layout. Items are lines and annotators columns, from 1.")
    return _melted(table, "mace", None, range(len(table.columns)), [])


def _melted(
    table: Table, layout: str, item: int | None, people: Sequence[int], details: Sequence[int]
) -> LongTable:
    names, clean = table.columns, table.clean
    given = {row[at] for row in _sample(table) for at in people} - {""}
    blanks = MISSING if given - MISSING and all(map(_is_number, given - MISSING)) else ()
    if given.intersection(blanks):
        note_once(table, "among numbers, NA and NaN were read as no label.")
    elif "NA" in given:
        note_once(table, "NA was read as a label. If it means that there is none, empty those cells.")

    def rows() -> Iterator[Row]:
        for line, cells in table.raw_rows():
            item_id = str(line) if item is None else clean(cells[item])
            rest = [clean(cells[at]) for at in details]
            for at in people:
                if cells[at] and (label := clean(cells[at])) and label not in blanks:
                    yield line, [item_id, names[at], label, *rest]

    reshaped = Reshaped(table, ["item", "annotator", "label", *(names[at] for at in details)], rows)
    scheme = reshaped.find("scheme", "schema")
    return LongTable(reshaped, layout, 0, 1, 2, scheme)
