"""Comparisons as a forest plot. It needs no database, so that `aril compare --plot` can use it."""

from collections.abc import Sequence
from itertools import groupby

from crowdstats.comparisons import Comparison
from crowdstats.comparisons.wording import amount, p_text
from projects import charts

AXES = {
    "rating": "Difference in mean rating",
    "accuracy": "Difference in accuracy",
    "share": "Difference in share",
    "preference": "Win rate",
}


def forests(results: Sequence[Comparison]) -> list[charts.Chart]:
    """One for each question, since their scales may differ."""
    return [forest(list(own)) for _, own in groupby(results, lambda result: result.question)]


def forest(results: Sequence[Comparison]) -> charts.Chart:
    """The results share one outcome. Significant ones are highlighted."""
    first = results[0]
    several = len({result.question for result in results}) > 1
    won = first.outcome == "preference"
    rows = []
    for result in results:
        label = f"{result.a} {'against' if won else '−'} {result.b}"
        value, low, high = (
            (1 + end) / 2 if won and end is not None else end
            for end in (result.difference, result.low, result.high)
        )
        label = f"{result.question}: {label}" if several else label
        rows.append(charts.Estimate(label, value, low, high, highlight=result.significant))
    topic = f" on {first.question}" if first.question and not several else ""
    return charts.intervals(
        f"{AXES[first.outcome]}{topic}, with {100 * (1 - first.alpha):g}% intervals",
        rows,
        x_label=AXES[first.outcome],
        spec=".2f" if first.outcome == "rating" else ".1%",
        reference=0.5 if won else 0,
    )


def figures(results: Sequence[Comparison]) -> list[list[str]]:
    """The same as a table. The first row names the columns."""
    first = results[0]
    unit = "" if first.outcome == "rating" else " (%)"
    table = [
        [
            "Question",
            "A",
            "B",
            f"Mean A{unit}",
            f"Mean B{unit}",
            "A minus B",
            f"{100 * (1 - first.alpha):g}% interval",
        ]
    ]
    table[0] += ["In SDs", "p", "Adjusted p", "Items", "Annotators"]
    for result in results:
        mean_a, mean_b, gap, low, high = (
            "" if value is None else amount(result, value)
            for value in (result.mean_a, result.mean_b, result.difference, result.low, result.high)
        )
        tested = [p_text(p) if low else "–" for p in (result.p, result.p_adjusted)]
        standardised = "–" if result.standardised is None else f"{result.standardised:z.2f}"
        row = [result.question, result.a, result.b, mean_a, mean_b, gap, f"{low} to {high}" if low else "–"]
        table.append(
            [
                *row,
                standardised,
                *tested,
                f"{result.items:,}",
                f"{result.annotators:,}" if result.annotators else "–",
            ]
        )
    several = len({result.question for result in results}) > 1
    shown = [at for at, name in enumerate(table[0]) if (at or several) and not (name == "In SDs" and unit)]
    return [[row[at] for at in shown] for row in table]
