"""What a comparison asks, and which comparisons a project allows."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from random import Random
from typing import TYPE_CHECKING, Any, Literal, Self

from crowdstats import StatsError
from projects.definition import Study
from projects.models import Item, Project
from projects.questions import Measure
from projects.schema import listing
from tabular.cells import as_text

if TYPE_CHECKING:
    from crowdstats.comparisons import Correction, Outcome, Settings

Between = Literal["field", "group", "sides", "rows", "questions", "predictions"]
NUMERIC = ("ordinal", "interval")
COMPARABLE = (*NUMERIC, "nominal", "pair")
SAMPLED_ITEMS = 200
MOST_LEVELS = 30
MOST_MEASURES = 100


@dataclass(frozen=True)
class Spec:
    """Two specs are equal exactly when they ask for the same test. That is how a plan is recognised."""

    measures: tuple[str, ...]
    between: Between
    name: str = ""  # the item field, or the grouping
    label: str = ""  # compare the share of answers with this label
    gold: bool = False  # compare accuracy on the gold items
    predictions: tuple[str, ...] = ()  # item fields that each hold a system's label
    pair_by: str = ""
    paired: bool | None = None
    baseline: str = ""
    correction: "Correction" = "bh"
    alpha: float = 0.05
    fixed_annotators: bool = False

    @classmethod
    def from_dict(cls, given: dict[str, Any]) -> Self:
        lists: dict[str, Any] = {
            key: tuple(sorted(set(given.get(key, ())))) for key in ("measures", "predictions")
        }
        return cls(**given | lists)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"measures": list(self.measures), "predictions": list(self.predictions)}

    @property
    def settings(self) -> "Settings":
        from crowdstats.comparisons import Settings

        return Settings(
            self.correction, self.alpha, self.paired, self.baseline or None, self.fixed_annotators
        )

    @property
    def outcome(self) -> "Outcome":
        if self.gold or self.between == "predictions":
            return "accuracy"
        return "share" if self.label else "preference" if self.between == "sides" else "rating"

    @property
    def title(self) -> str:
        questions = ", ".join(self.measures)
        what = {"accuracy": f"Accuracy on {questions}", "share": f"Share of “{self.label}” in {questions}"}
        how = {
            "field": f"by {self.name}",
            "group": f"between groups by {self.name}",
            "sides": "between the systems shown",
            "rows": "between its rows",
            "questions": "against each other",
            "predictions": f"of {', '.join(self.predictions)}",
        }
        return f"{what.get(self.outcome, questions)} {how[self.between]}"

    def fewest_comparisons(self, conditions: int) -> int:
        """`conditions` is how many are known to exist."""
        questions, sides = len(self.measures), max(2, conditions, len(self.predictions))
        if self.between == "questions":
            questions, sides = 1, questions
        return questions * (sides - 1 if self.baseline else sides * (sides - 1) // 2)

    def measures_in(self, study: Study) -> list[Measure]:
        """The measures named, in the study's order. Raises StatsError if they do not suit the rest."""
        known = comparable(study)
        _ = self.settings
        if not 0 < len(self.measures) <= MOST_MEASURES:
            raise StatsError(f"Choose from 1 to {MOST_MEASURES} questions to compare on.")
        if unknown := [key for key in self.measures if key not in known]:
            raise StatsError(f"{unknown[0]!r} cannot be compared. Choose from: {listing(list(known))}.")
        chosen = [measure for key, measure in known.items() if key in self.measures]
        if problem := next(filter(None, [self._problem(chosen), *map(self._misfit, chosen)]), None):
            raise StatsError(problem)
        return chosen

    def _problem(self, chosen: list[Measure]) -> str | None:
        if bool(self.name) != (self.between in ("field", "group")):
            return "Give a name when comparing by an item field or by groups, and only then."
        if (self.between == "predictions") != (len(self.predictions) > 1) or len(self.predictions) == 1:
            return "To compare predictions, choose at least two item fields that hold them."
        if self.between == "predictions" and (len(chosen) > 1 or self.label or self.gold):
            return "Predictions are scored against the label of one question. Choose that question alone."
        if self.between == "questions" and len(chosen) < 2:
            return "To compare questions with each other, choose at least two."
        if self.between == "questions" and len({(each.bounds, each.kind) for each in chosen}) > 1:
            return "Questions can be compared with each other only if they use the same scale."
        if self.gold and (self.label or self.between not in ("field", "group")):
            return "Accuracy on gold items is compared by an item field or by groups, with no label chosen."
        if self.between == "sides" and self.label:
            return "A preference between systems needs no label. Leave it out."
        if self.between == "group" and self.fixed_annotators:
            return "A difference between groups is a claim about people. Treat the annotators as a sample."
        if self.pair_by and self.pair_by == self.name and self.between == "field":
            return "Pair by the field that the systems' outputs share, not by the one that names the system."
        return None

    def _misfit(self, measure: Measure) -> str | None:
        if self.label and self.label not in measure.labels:
            return f"{measure.key!r} has no label {self.label!r}. Choose from: {listing(measure.labels)}."
        if self.between == "sides" and measure.kind != "pair":
            return f"{measure.key!r} is not a choice between two outputs. Choose what to compare it by."
        if self.between == "predictions" and measure.kind not in ("nominal", "ordinal"):
            return f"{measure.key!r} has no labels to score predictions against."
        if self.outcome == "rating" and measure.kind not in NUMERIC:
            return (
                f"{measure.key!r} has no mean. Choose the label whose share to compare: "
                f"{listing(measure.labels)}."
            )
        return None


def comparable(study: Study) -> dict[str, Measure]:
    return {measure.key: measure for measure in study.measures if measure.kind in COMPARABLE}


def field_text(value: object) -> str:
    return as_text(value).strip()


def sampled_fields(project: Project) -> dict[str, set[str]]:
    """The plain fields of a sample of the items, with the values seen in each."""
    items = project.items.filter(kind=Item.Kind.DATA)
    first, last = (items.order_by(order).values_list("pk", flat=True).first() or 0 for order in ("pk", "-pk"))
    picked = Random(0).sample(range(first, last + 1), min(SAMPLED_ITEMS, last - first + 1))
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for data in items.filter(pk__in=[first, last, *picked]).values_list("data", flat=True):
        for key, value in data.items():
            if not isinstance(value, list | dict) and field_text(value):
                seen[key].add(field_text(value))
    return dict(seen)
