"""A recorded plan in words, for its page and for the report."""

from aggregation.wording import counted
from analysis.models import Plan
from analysis.specs import Spec

DESIGNS = {
    "preference": "A preference",
    "accuracy": "Two systems' accuracy",
    "ratings": "Two systems' ratings",
    "groups": "Two annotator groups",
}
CORRECTIONS = {"bh": "Benjamini-Hochberg", "holm": "Holm", "bonferroni": "Bonferroni", "none": "None"}


def day_of(plan: Plan) -> str:
    return f"{plan.created_at.day} {plan.created_at:%B %Y}"


def plan_facts(plan: Plan) -> list[tuple[str, str]]:
    advice, proposal = plan.advice, plan.proposal
    when = (
        f"after {plan.answers_before:,} answers had come in"
        if plan.answers_before
        else "with no answer in the project"
    )
    facts = [("Recorded", f"{day_of(plan)}, {plan.created_at:%H:%M} UTC, {when}")]
    if plan.hypothesis:
        facts.append(("Expectation", plan.hypothesis))
    facts += [
        ("Comparison", _test(Spec.from_dict(plan.comparison)) if plan.comparison else "None named"),
        ("Design", DESIGNS[proposal["kind"]]),
        ("Power", advice["sentence"]),
        (
            "Significance level",
            f"{advice['alpha']:g}"
            + f", shared by {advice['comparisons']} comparisons" * (advice["comparisons"] > 1),
        ),
        ("Assumed", _assumptions(plan)),
        (
            "Size",
            f"{counted(plan.items, 'item')} with {counted(plan.overlap, 'label')} each; "
            f"{counted(plan.annotators, 'annotator')} with up to "
            f"{counted(plan.items_per_annotator, 'item')} each",
        ),
        ("Reliability of an item's mean label", f"{advice['reliability']:.2f}"),
        ("Work", f"{advice['budget']['hours']:,.1f} hours, costing {advice['budget']['cost']:,.2f}"),
    ]
    return facts


def _test(spec: Spec) -> str:
    parts = [
        spec.title,
        spec.pair_by and f"paired by {spec.pair_by}",
        {True: "on shared items only", False: "on all items", None: ""}[spec.paired],
        spec.baseline and f"against {spec.baseline}",
        "for these annotators only" * spec.fixed_annotators,
        f"at level {spec.alpha:g}",
        f"correction: {CORRECTIONS[spec.correction]}",
    ]
    return "; ".join(filter(None, parts))


def _assumptions(plan: Plan) -> str:
    proposal = plan.proposal
    if proposal["kind"] == "accuracy":
        return f"The systems agree on {100 * proposal['system_agreement']:g}% of items"
    if proposal["kind"] == "preference":
        if proposal["annotators"] is None:
            return "One independent verdict on each item"
        return f"People's own win rates have a standard deviation of {proposal['taste']:g}"
    deviations = ", ".join(
        f"{name.replace('_', ' ')} {value:g}" for name, value in sorted(proposal["variances"].items())
    )
    return (
        f"A scale from {proposal['scale_min']:g} to {proposal['scale_max']:g}. Standard deviations, "
        f"as shares of it: {deviations}"
    )
