"""A result in brief: as JSON for programs, and as text for people."""

from collections import Counter
from dataclasses import asdict
from typing import Any

import numpy as np

from crowdstats.results import Groups, Result

SURE = 0.9
NAMED = 5
_KINDS = {"random": "at random", "constant": "one answer throughout", "contrary": "against everyone"}


def summary_of(result: Result) -> dict[str, Any]:
    alpha = result.agreement.alpha
    summary = {
        "method": result.method,
        "used": result.used,
        "converged": result.converged,
        "scale": result.scale,
        "seed": result.seed,
        "labels": len(result.votes),
        "items": len(result.items.ids),
        "annotators": len(result.annotators.ids),
        "classes": list(result.classes),
        "flagged": int(result.annotators.flagged.sum()),
        "alpha": alpha.value,
        "alpha_low": alpha.low,
        "alpha_high": alpha.high,
        "agreement": asdict(result.agreement),
        "notes": list(result.notes),
    }
    if alpha.value is None:
        summary["alpha_undefined"] = alpha.reason
    if groups := result.groups:
        summary |= {
            "group_by": groups.attribute,
            "divisive_share": groups.divisive_share,
            "group_p_value": groups.p_value,
            "group_finding": groups.finding,
            "groups": [
                {"name": name, "people": people, "agreement": asdict(groups.agreement.within[name])}
                for name, people in zip(groups.names, groups.people.tolist(), strict=True)
            ],
            "agreement_between_groups": asdict(groups.agreement.between),
            "attributes": [asdict(attribute) for attribute in result.attributes],
        }
    return summary


def describe(result: Result) -> str:
    items, people = result.items, result.annotators
    lines = [
        ("Data", f"{len(result.votes):,} labels, {len(items.ids):,} items, {len(people.ids):,} annotators"),
        ("Method", result.used + ("" if result.converged else " (stopped before it converged)")),
        ("Agreement", f"Krippendorff's alpha ({result.scale}) {result.agreement.alpha}"),
        ("Items", _items(result)),
        ("Spam", _spam(result)),
    ]
    if people.flagged.any():
        lines.append(("", _worst(result)))
    if result.groups:
        lines.append(("Groups", _groups(result.groups)))
    if len(result.attributes) > 1:
        lines += [
            ("", f"{a.name}: explains {a.explained:.1%} of disagreement, adjusted p = {a.p_adjusted:.3f}")
            for a in result.attributes
        ]
    lines += [("Note", note) for note in result.notes]
    return "\n".join(f"{name:11}{text}" for name, text in lines)


def _items(result: Result) -> str:
    if result.ratings and result.scale == "interval":
        return (
            f"scores are typically within {np.median(result.ratings.high - result.ratings.low) / 2:.3g} (95%)"
        )
    sure, tied = np.mean(result.items.confidence >= SURE), int(result.items.tied.sum())
    return f"{sure:.0%} have a label that is at least {SURE:.0%} likely" + (
        f"; ties: {tied:,}" if tied else ""
    )


def _spam(result: Result) -> str:
    kinds, verdicts = Counter(filter(None, result.annotators.kind)), Counter(result.annotators.verdict)
    detail = ", ".join(f"{count:,} {_KINDS[kind]}" for kind, count in kinds.most_common())
    parts = [f"{kinds.total():,} flagged ({detail})" if kinds else "nobody flagged"]
    if verdicts["dissenting"]:
        parts.append(f"{verdicts['dissenting']:,} who often disagree but read the items")
    if verdicts["unclear"]:
        parts.append(f"{verdicts['unclear']:,} with too little evidence either way")
    return "; ".join(parts)


def _worst(result: Result) -> str:
    people = result.annotators
    flagged = [
        place for place in np.argsort(-people.log_bayes_factor, kind="stable") if people.flagged[place]
    ]
    named = ", ".join(f"{people.ids[place]!r:.40} ({people.kind[place]})" for place in flagged[:NAMED])
    return named + (" and more" if len(flagged) > NAMED else "")


def _groups(groups: Groups) -> str:
    divisive = f"about {groups.divisive_share:.1%} of items divide them"
    match groups.finding:
        case "different":
            return f"groups by {groups.attribute} differ (p = {groups.p_value:.3f}); {divisive}"
        case "suggestive":
            return (
                f"groups by {groups.attribute} differ more than any other split of these people, who are "
                f"too few to confirm it (p = {groups.p_value:.3f}); {divisive}"
            )
        case "no evidence":
            return f"no evidence that groups by {groups.attribute} differ (p = {groups.p_value:.3f})"
        case "untestable":
            return f"groups by {groups.attribute} cannot be compared: too few groups, people or disagreements"
