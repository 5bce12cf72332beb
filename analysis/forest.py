"""Comparisons as a forest plot. It needs no database, so that `aril compare --plot` can use it."""

from collections.abc import Sequence

from crowdstats.comparisons import Comparison
from projects import charts

AXES = {
    "rating": "Difference in mean rating",
    "accuracy": "Difference in accuracy",
    "share": "Difference in share",
    "preference": "Win rate",
}


def forest(results: Sequence[Comparison]) -> charts.Chart:
    """The results share one outcome. Significant ones are highlighted."""
    first = results[0]
    several = len({result.question for result in results}) > 1
    won = first.outcome == "preference"
    rows = []
    for result in results:
        label = f"{result.a} {'against' if won else 'minus'} {result.b}"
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
