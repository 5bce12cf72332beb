"""From what was typed into the planner to its answer, with the two budgets drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from crowdstats.power import PRESETS, Advice, Budget, Costs, Proposal, Target, Variances
from projects import charts

SD_FIELDS = {f"sd_{field.name}": field.name for field in fields(Variances)}


def proposal_from(values: Mapping[str, Any]) -> Proposal:
    """`values` is flat, as a form or a query string is. Whatever is None keeps its default."""

    def part(kind: Any) -> dict[str, Any]:
        return {
            field.name: values[field.name] for field in fields(kind) if values.get(field.name) is not None
        }

    own = {name: values[key] for key, name in SD_FIELDS.items() if values.get(key) is not None}
    variances = Variances(**vars(PRESETS.get(values.get("variance", ""), PRESETS["high"])) | own)
    return Proposal(
        **part(Proposal), variances=variances, target=Target(**part(Target)), costs=Costs(**part(Costs))
    )


@dataclass(frozen=True)
class OverlapRow:
    overlap: int
    reliability: float
    power: float | None
    budget: Budget
    chosen: bool


def overlap_rows(advice: Advice) -> list[OverlapRow]:
    """The same items at each overlap that the annotators allow."""
    proposal, items = advice.proposal, advice.plan.items
    if items is None:
        return []
    return [
        OverlapRow(
            overlap,
            reliable,
            advice.at_overlap(overlap),
            proposal.budget_for(items, overlap),
            overlap == proposal.overlap,
        )
        for overlap, reliable in advice.reliability_by_overlap()
        if overlap <= (proposal.annotators or overlap)
    ]


def budget_charts(advice: Advice) -> list[charts.Chart]:
    proposal, items = advice.proposal, advice.plan.items
    sizes, powers = zip(*advice.power_by_items(), strict=True)
    overlaps, reliabilities = zip(*advice.reliability_by_overlap(), strict=True)
    each = " from each group" if proposal.kind == "groups" else ""
    return [
        charts.lines(
            "Items buy power",
            [charts.Series("Power", sizes, powers)],
            x_label=proposal.units.capitalize(),
            y_label="Chance of detecting the difference",
            y_spec=".0%",
            y_range=(0, 1),
            x_marks={f"{items:,} {proposal.units}": items} if items else None,
            y_marks={f"{100 * proposal.target.power:g}%": proposal.target.power},
        ),
        charts.lines(
            "Overlap buys reliable labels",
            [charts.Series("Reliability", overlaps, reliabilities)],
            x_label=f"Annotators for each item{each}",
            y_label="Reliability of an item's mean label",
            y_spec=".2f",
            y_range=(0, 1),
            x_marks={f"{proposal.overlap} an item": proposal.overlap},
        ),
    ]
