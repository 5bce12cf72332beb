"""The planner's inputs. Each design shows only its own."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import QueryDict

from analysis.descriptions import DESIGNS
from analysis.planning import SD_FIELDS, proposal_from
from analysis.specs import MOST_LEVELS, sampled_fields
from crowdstats import StatsError
from crowdstats.power import PRESETS, Advice, advise
from projects.definition import Study
from projects.models import Project

SYSTEM = ("system", "model", "condition")

ON_A_SCALE = ("difference", "scale_min", "scale_max", "annotators", "variance", *SD_FIELDS)
OWN_FIELDS = {
    "preference": ("win_rate", "annotators", "label_agreement", "taste"),
    "accuracy": ("difference", "system_agreement", "label_agreement"),
    "ratings": (*ON_A_SCALE, "outputs"),
    "groups": ON_A_SCALE,
}
UNUSED = {"items": ("items", "money"), "power": ("money",), "effect": ("money",), "budget": ("items",)}


def decimal(label: str, help_text: str = "", **options: Any) -> forms.FloatField:
    return forms.FloatField(label=label, help_text=help_text, **options)


class PlannerForm(forms.Form):
    """Every value is checked by `crowdstats.power`, which the API and the command share."""

    use_required_attribute = False

    kind = forms.ChoiceField(choices=DESIGNS, widget=forms.HiddenInput)
    find = forms.ChoiceField(
        label="Work out",
        choices={
            "items": "The items needed",
            "power": "The power of a given size",
            "effect": "What a given size can detect",
            "budget": "What a budget can detect",
        },
    )
    win_rate = decimal("Smallest win rate that matters", "A share, such as 0.6. Even is 0.5.")
    difference = decimal("Smallest difference that matters", "In points of the scale.")
    items = forms.IntegerField(label="Items")
    money = decimal("Budget", "In the currency of the hourly pay.")
    system_agreement = decimal(
        "Agreement between the systems", "The share of items that both get right or both get wrong."
    )
    scale_min = decimal("Scale from")
    scale_max = decimal("Scale to")
    outputs = forms.IntegerField(
        label="Items for each input",
        help_text="1 if an item shows both outputs. Otherwise the number of systems.",
    )
    annotators = forms.IntegerField(label="Annotators")
    overlap = forms.IntegerField(label="Annotators for each item")
    label_agreement = decimal(
        "Agreement between annotators", "Krippendorff's alpha, from a pilot or a guess."
    )
    taste = decimal("Spread of people's own win rates", "A standard deviation.")
    variance = forms.ChoiceField(
        label="How much ratings vary",
        choices={"high": "A lot (cautious)", "low": "A little", "own": "My own figures"},
        help_text="The presets are Card et al.'s high and low variances.",
    )
    sd_annotator = decimal("People's leniency")
    sd_annotator_slope = decimal("People's taste")
    sd_item = decimal("Items' level")
    sd_item_slope = decimal("Items' tilt")
    sd_residual = decimal("Noise")
    power = decimal("Power wanted")
    alpha = decimal("Significance level")
    comparisons = forms.IntegerField(label="Comparisons")
    seconds_per_item = decimal("Seconds an item")
    minutes_to_start = decimal("Minutes to start")
    hourly_pay = decimal("Hourly pay")
    fee = decimal("Platform's fee", "A share of the pay, such as 0.33.")

    advice: Advice | None = None

    def __init__(self, project: Project, given: QueryDict) -> None:
        study = project.study
        kind = given.get("kind", "")
        kind = kind if kind in DESIGNS else usual_design(study)
        outputs = {} if "outputs" in given or kind != "ratings" else {"outputs": usual_outputs(project)}
        super().__init__(starting_values(study, kind) | outputs | given.dict() | {"kind": kind})
        for name in {name for names in OWN_FIELDS.values() for name in names} - {*OWN_FIELDS[kind]}:
            del self.fields[name]
        self.unused = {*UNUSED.get(self.data["find"], ())}
        if self.data["find"] in ("effect", "budget"):
            self.unused |= {"win_rate", "difference"}
        if self.data["variance"] != "own":
            self.unused |= {*SD_FIELDS}
        for name in self.unused & {*self.fields}:
            self.fields[name].required = False
        self._reword(kind)

    def _reword(self, kind: str) -> None:
        if kind == "preference":
            self.fields["annotators"].required = False
            self.fields["annotators"].help_text = "Empty: one independent verdict an item."
        elif kind == "accuracy":
            self.fields["difference"].help_text = "In accuracy, as a share: 0.02 is two points."
        elif kind == "groups":
            self.fields["annotators"].label = "People in each group"
            self.fields["overlap"].label = "Of them, for each item"

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            used = {name: value for name, value in self.cleaned_data.items() if name not in self.unused}
            try:
                self.advice = advise(proposal_from(used))
            except StatsError as error:
                raise forms.ValidationError(str(error)) from error
        return self.cleaned_data

    @property
    def query(self) -> str:
        """These inputs as a query string, from which the same form can be made again."""
        return urlencode({name: self.data[name] for name in self.fields})


def usual_design(study: Study) -> str:
    kinds = {measure.kind for measure in study.measures}
    return "preference" if "pair" in kinds else "ratings" if kinds & {"ordinal", "interval"} else "accuracy"


def usual_outputs(project: Project) -> int:
    """As many as the items name systems, if they do so in a field with a usual name."""
    found = [len(values) for name, values in sampled_fields(project).items() if name.lower() in SYSTEM]
    return found[0] if found and found[0] <= MOST_LEVELS else 1


def starting_values(study: Study, kind: str) -> dict[str, Any]:
    low, high = next((measure.bounds for measure in study.measures if measure.bounds), (1, 5))
    gap = float(f"{(high - low) / 8:.1g}")
    overlap = study.assignment.labels_per_item or 3
    if kind == "groups":
        overlap = max(1, overlap // 2)
    return {
        "find": "items",
        "win_rate": 0.6,
        "difference": 0.03 if kind == "accuracy" else f"{gap:g}",
        "items": 300,
        "money": 500,
        "system_agreement": 0.9,
        "scale_min": f"{low:g}",
        "scale_max": f"{high:g}",
        "annotators": max(60, overlap),
        "overlap": overlap,
        "label_agreement": 0.3 if kind == "preference" else 0.6,
        "taste": 0.08,
        "variance": "high",
        **{key: getattr(PRESETS["high"], name) for key, name in SD_FIELDS.items()},
        "power": 0.8,
        "alpha": 0.05,
        "comparisons": 1,
        "seconds_per_item": 30,
        "minutes_to_start": 5,
        "hourly_pay": 12,
        "fee": 0,
    }
