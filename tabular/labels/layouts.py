"""Telling which layout a labels file has."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from tabular.headers import loose
from tabular.labels import label_studio, mturk, wide
from tabular.labels.long import ANNOTATOR, ITEM, LABEL, SCHEME, LabelOptions, LongTable, long_table
from tabular.reading import open_table
from tabular.source import ReadOptions, Source
from tabular.table import Table


@contextmanager
def open_labels(
    source: Source,
    labels: LabelOptions | None = None,
    *,
    name: str = "",
    questions: Collection[str] = (),
    extra: Collection[str] = (),
    options: ReadOptions | None = None,
    item_names: Sequence[str] = (),
) -> Iterator[LongTable]:
    """`questions` are names that columns of answers may have, and `extra` those of columns that hold none.

    `item_names` are further names that the column of item ids may have.
    """
    labels, options = labels or LabelOptions(), options or ReadOptions()
    named = filter(None, (labels.item, labels.annotator, labels.label, labels.scheme))
    expect = {*named, *ITEM, *ANNOTATOR, *LABEL, *SCHEME, *mturk.NAMES, *questions, *extra, *item_names}
    with open_table(source, name=name, expect=expect, options=options) as table:
        layout = _layout(table, labels, questions, extra) if labels.layout == "auto" else labels.layout
        labels = replace(labels, item=labels.item or _own_id(table, layout, item_names))
        if layout == "mace":
            headerless = replace(options, header=False)
            with open_table(table.file, name=table.name, options=headerless) as rows:
                yield wide.mace(rows)
        elif layout == "wide":
            yield wide.wide(table, labels, extra)
        elif layout == "mturk":
            yield mturk.mturk(table, labels)
        elif layout == "label-studio":
            yield label_studio.label_studio(table, labels, [*questions, *filter(None, [labels.scheme])])
        else:
            yield long_table(table, labels)


def _layout(table: Table, labels: LabelOptions, questions: Collection[str], extra: Collection[str]) -> str:
    if label_studio.looks_like_label_studio(table):
        return "label-studio"
    if mturk.looks_like_mturk(table):
        return "mturk"
    if labels.annotator or labels.label or table.find(*ANNOTATOR, *LABEL, *questions) is not None:
        return "long"
    if table.format in ("csv", "xlsx") and not labels.item and wide.looks_like_mace(table):
        return "mace"
    return "wide" if wide.looks_wide(table, labels, extra) else "long"


def _own_id(table: Table, layout: str, names: Sequence[str]) -> str | None:
    """A plain `id` is left to the usual order: it may number the rows, or Label Studio's tasks."""
    fields = set(table.columns)
    if layout == "label-studio" and "data" in fields:
        data = next(table.records())[1].get("data")
        fields = set(data) if isinstance(data, dict) else set()
    elif layout == "long" and table.find("item") is not None:
        return None
    known = {loose(name).removeprefix("input.") for name in fields}
    return next((name for name in names if loose(name) in known - {"id"}), None)
