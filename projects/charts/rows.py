"""Charts with a row for each label. The label stands above its mark, to leave it room on a phone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from projects.charts import marks
from projects.charts.chart import CHARACTER_WIDTH, Chart
from projects.charts.marks import FAINT, INK, RULE
from projects.charts.scales import Range, known, linear, written

ROW = 40
INTERVAL_ROW = 50
PHONE_WIDTH = 300
SMALLEST_LABELLED_SHARE = 0.1


@dataclass(frozen=True)
class Bar:
    label: str
    value: float | None
    target: float | None = None
    note: str = ""
    """Written in place of the value."""
    highlight: bool = False


@dataclass(frozen=True)
class Estimate:
    label: str
    value: float | None
    low: float | None = None
    high: float | None = None
    highlight: bool = False


def heading(top: int, label: str, value: str) -> str:
    """A row's label, cut off where it would run into the value on a phone."""
    room = max(40, 98 - 100 * CHARACTER_WIDTH * len(value) // PHONE_WIDTH)
    name = f"{marks.tooltip(label)}{marks.text(0, 14, label, INK)}"
    figure = marks.text(100, top + 14, value, anchor="end")
    return f'<svg y="{top}" width="{room}%" height="20">{name}</svg>{figure}'


def bars(
    title: str,
    rows: Iterable[Bar] | Mapping[str, float],
    *,
    value_label: str = "Value",
    spec: str = "",
    maximum: float | None = None,
) -> Chart:
    """Horizontal bars from zero, each with an optional tick at its target."""
    entries = [Bar(*pair) for pair in rows.items()] if isinstance(rows, Mapping) else list(rows)
    reach = [0, maximum or 0, *(known(end) or 0 for bar in entries for end in (bar.value, bar.target))]
    scale = linear(reach, fixed=(min(reach), max(reach)))
    body, table = [], [["Label", value_label]]
    for index, bar in enumerate(entries):
        top, value = index * ROW, written(bar.value, spec)
        shown = bar.note or (value if bar.target is None else f"{value} of {written(bar.target, spec)}")
        start, end = sorted((scale.percent(0), scale.percent(known(bar.value) or 0)))
        body += [
            heading(top, bar.label, shown),
            marks.box(0, top + 21, 100, 10, marks.Paint("rule", 0.6)),
            marks.box(start, top + 21, end - start, 10, marks.category(bar.highlight), shown),
        ]
        if (target := known(bar.target)) is not None:
            body.append(marks.line(scale.percent(target), top + 18, scale.percent(target), top + 34, INK, 2))
        table.append([bar.label, shown])
    return Chart(title, "".join(body), ROW * len(entries), table)


def shares(
    title: str, labels: Sequence[str], rows: Mapping[str, Sequence[float]], *, ordered: bool = False
) -> Chart:
    """Each row's counts or probabilities as parts of one bar. `ordered` colours the labels as a scale."""
    paints = marks.diverging(len(labels)) if ordered else [marks.category(n) for n in range(len(labels))]
    body, table, top = [], [["Row", *labels]], 0
    for name, amounts in rows.items():
        parts = [known(amount) or 0 for amount in amounts]
        total = sum(parts)
        if name:
            counted = total > 1 and all(part == round(part) for part in parts)
            body.append(
                heading(top, name, f"n = {written(total)}" if counted else "" if total else "no data")
            )
            top += 21
        start, cells = 0.0, []
        for label, paint, part in zip(labels, paints, parts, strict=True):
            share = part / total if total else 0
            cells.append(f"{share:.0%}" if total else written(None))
            if share:
                body.append(
                    marks.box(start, top, max(100 * share - 0.3, 0.2), 16, paint, f"{label}: {share:.0%}")
                )
            if share >= SMALLEST_LABELLED_SHARE:
                body.append(marks.text(start + 50 * share, top + 30, cells[-1], anchor="middle"))
            start += 100 * share
        table.append([name or "All", *cells])
        top += 42
    return Chart(title, "".join(body), top, table, list(zip(labels, paints, strict=True)))


def intervals(
    title: str,
    rows: Sequence[Estimate],
    *,
    x_label: str = "",
    spec: str = ".2f",
    reference: float | None = None,
    x_range: Range | None = None,
) -> Chart:
    """A forest plot: a dot and its interval for each row, with a tick at `reference`."""
    ends = [reference, *(end for row in rows for end in (row.value, row.low, row.high))]
    scale = linear((end for end in ends if end is not None), spec, x_range)
    body, table = [], [["Label", x_label or "Estimate", "Low", "High"]]
    for index, row in enumerate(rows):
        top, middle, paint = index * INTERVAL_ROW, index * INTERVAL_ROW + 28, marks.category(row.highlight)
        value, low, high = (written(number, spec) for number in (row.value, row.low, row.high))
        body.append(marks.line(0, middle, 100, middle, RULE))
        body += [
            marks.line(x, middle - 3, x, middle + 3, RULE) for x in (scale.percent(t) for t, _ in scale.ticks)
        ]
        if reference is not None:
            at = scale.percent(reference)
            body.append(marks.line(at, middle - 7, at, middle + 7, FAINT, 2))
        shown = value
        if (start := known(row.low)) is not None and (end := known(row.high)) is not None:
            shown = f"{value} ({low} to {high})"
            body.append(marks.line(scale.percent(start), middle, scale.percent(end), middle, paint, 3))
        if (centre := known(row.value)) is not None:
            body.append(marks.group(paint, marks.dot(scale.percent(centre), middle, 5, shown)))
        body.append(heading(top, row.label, shown))
        table.append([row.label, value, low, high])
    bottom = INTERVAL_ROW * len(rows) + 4
    for tick, label in scale.ticks:
        x = scale.percent(tick)
        body.append(marks.text(x, bottom, label, anchor="start" if x < 2 else "end" if x > 98 else "middle"))
    body.append(marks.text(50, bottom + 20, x_label, anchor="middle"))
    return Chart(title, "".join(body), bottom + (26 if x_label else 6), table)
