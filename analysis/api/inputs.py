"""What the endpoints take. Ranges are checked by the statistics, which the pages and commands share."""

from typing import Any, get_args

from rest_framework import serializers as s

from analysis.descriptions import CORRECTIONS, DESIGNS
from analysis.forms import LONGEST_HYPOTHESIS
from analysis.specs import MOST_MEASURES, Between


def real(about: str) -> s.FloatField:
    return s.FloatField(required=False, help_text=about)


def whole(about: str) -> s.IntegerField:
    return s.IntegerField(required=False, help_text=about)


def text(about: str) -> s.CharField:
    return s.CharField(required=False, allow_blank=True, max_length=2000, help_text=about)


def names(about: str, **options: Any) -> s.ListField:
    return s.ListField(
        child=s.CharField(max_length=2000), max_length=MOST_MEASURES, help_text=about, **options
    )


class ProposalSerializer(s.Serializer[Any]):
    kind = s.ChoiceField(list(DESIGNS), help_text="The design.")
    win_rate = real("For `preference`: the smallest win rate that matters.")
    difference = real("For the others: the smallest gap that matters, as a share or in points of the scale.")
    items = whole("Leave it out to get the number needed. Give it alone to get the smallest effect.")
    money = real("A budget, in place of `items`.")
    system_agreement = real("For `accuracy`: the share of items that both systems get right or both wrong.")
    annotators = whole("Needed for `ratings` and, for each group, for `groups`.")
    overlap = whole("Annotators for each item, from each group for `groups`. 1 by default.")
    label_agreement = real("For `preference` and `accuracy`: Krippendorff's alpha between annotators.")
    taste = real("For `preference`: the standard deviation of people's own win rates. 0.08 by default.")
    outputs = whole("For `ratings`: the number of systems, if each output is an item of its own.")
    scale_min = real("0 by default.")
    scale_max = real("1 by default.")
    variance = s.ChoiceField(
        ["high", "low", "own"], required=False, help_text="A preset. Any `sd_` overrides its part of it."
    )
    sd_annotator = real("People's leniency, as a standard deviation on a 0 to 1 scale.")
    sd_annotator_slope = real("People's taste for one system.")
    sd_item = real("Items' level.")
    sd_item_slope = real("Items' tilt toward one system.")
    sd_residual = real("The noise.")
    power = real("0.8 by default.")
    alpha = real("0.05 by default.")
    comparisons = whole("How many comparisons share `alpha`. 1 by default.")
    seconds_per_item = real("30 by default.")
    minutes_to_start = real("Consent, survey and instructions, for each person. 5 by default.")
    hourly_pay = real("12 by default.")
    fee = real("The platform's fee, as a share of the pay.")


class ComparisonSpecSerializer(s.Serializer[Any]):
    measures = names("The questions, or their parts such as `rubric.weighted_total`.")
    between = s.ChoiceField(
        get_args(Between),
        help_text="Items by a `field`, annotators by `group`, the `sides` of a pair, "
        "the `rows` that items list, "
        "the `questions` named, "
        "or `predictions` held in item fields.",
    )
    name = text("The item field, or the grouping.")
    label = text("Compare the share of answers with this label, not the mean.")  # type: ignore[assignment]
    gold = s.BooleanField(required=False, help_text="Compare accuracy on the gold items.")
    predictions = names("The item fields that each hold a system's label.", required=False)
    pair_by = text("The item field that outputs for the same input share.")
    paired = s.BooleanField(required=False, allow_null=True, help_text="By default the data decide.")
    baseline = text("Compare each condition with this one only.")
    correction = s.ChoiceField(
        list(CORRECTIONS), required=False, help_text="`bh`, the default, is Benjamini-Hochberg."
    )
    alpha = real("0.05 by default.")
    fixed_annotators = s.BooleanField(required=False, help_text="Conclude about these annotators only.")


class NewPlanSerializer(s.Serializer[Any]):
    proposal = ProposalSerializer()
    hypothesis = s.CharField(required=False, allow_blank=True, max_length=LONGEST_HYPOTHESIS)
    comparison = ComparisonSpecSerializer(required=False)


class NewPilotSerializer(s.Serializer[Any]):
    pilot = s.SlugField(help_text="The pilot project's slug.")
    system = text("The item field that names the system.")
    pair_by = text("The item field that outputs for the same input share.")


class AnalysisFilterSerializer(s.Serializer[Any]):
    kind = s.ChoiceField(["comparison", "diagnostics", "pilot", "report"], required=False)
