"""A result as tables: the columns of items.csv, annotators.csv and groups.csv, a block of rows at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from crowdstats.arrays import spans
from crowdstats.errors import StatsError
from crowdstats.results import Result

Block = dict[str, Any]  # a name, and an array or a sequence, for each column


def blocks(result: Result, name: str) -> Iterator[Block]:
    if name == "groups" and result.groups is None:
        raise StatsError("There is no table of groups. Pass groups= to get one.")
    if name not in _TABLES:
        raise StatsError(f"{name!r} is not a table. Choose from {', '.join(_TABLES)}.")
    return _TABLES[name](result)


def whole_table(result: Result, name: str) -> dict[str, list[Any]]:
    table: dict[str, list[Any]] = {}
    for block in blocks(result, name):
        for column, values in block.items():
            table.setdefault(column, []).extend(values.tolist() if isinstance(values, np.ndarray) else values)
    return table


def _items(result: Result) -> Iterator[Block]:
    items, ratings = result.items, result.ratings
    for span in spans(len(items.ids), 2 * len(result.classes) + 8):
        block = {
            "item": items.ids[span],
            "label": items.labels[span],
            "confidence": items.confidence[span],
            "entropy": items.entropy[span],
            "n": items.n[span],
            **_by_class(result, "p", items.probabilities[span]),
            "tied": items.tied[span],
        }
        if ratings:
            block |= {
                "score": ratings.score[span],
                "score_low": ratings.low[span],
                "score_high": ratings.high[span],
            }
        if result.groups:
            block["divisive"] = result.groups.divisive[span]
        yield block | _by_class(result, "soft", result.soft_labels(span))


def _annotators(result: Result) -> Iterator[Block]:
    people = result.annotators
    names = (
        "n competence competence_low competence_high spam_probability flagged kind verdict log_bayes_factor"
    )
    block = {"annotator": people.ids} | {name: getattr(people, name) for name in names.split()}
    if result.ratings:
        block |= {"bias": result.ratings.bias, "noise": result.ratings.noise}
    if result.groups:
        block["mace_competence"] = people.mace_competence
    yield block


def _groups(result: Result) -> Iterator[Block]:
    groups, classes = result.groups, len(result.classes)
    assert groups is not None
    count = len(groups.names)
    for span in spans(len(result.items.ids), count * (2 * classes + 4), 1 << 20):
        ids = result.items.ids[span]
        yield {
            "item": [item for item in ids for _ in range(count)],
            "group": groups.names * len(ids),
            "label": [result.classes[code] for code in groups.label_codes[span].ravel().tolist()],
            "n": groups.n[span].ravel(),
            **_by_class(result, "p", groups.probabilities[span].reshape(-1, classes)),
            **_by_class(result, "soft", result.soft_labels_by_group(span).reshape(-1, classes)),
        }


def _by_class(result: Result, prefix: str, table: Any) -> Block:
    return {f"{prefix}_{name}": column for name, column in zip(result.classes, table.T, strict=True)}


_TABLES = {"items": _items, "annotators": _annotators, "groups": _groups}
