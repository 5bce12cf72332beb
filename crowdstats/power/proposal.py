"""A study as its planner describes it. The page, the API and the command all fill in this one form."""

from bisect import bisect_right
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

from crowdstats.power.budget import Budget, Costs, budget
from crowdstats.power.design import MOST_ITEMS, MOST_OVERLAP, Crowd, Design, require
from crowdstats.power.exact import Accuracy, Preference
from crowdstats.power.planner import Target
from crowdstats.power.simulated import CrowdPreference, GroupGap, RatingGap
from crowdstats.power.variances import PRESETS, Variances

Kind = Literal["preference", "accuracy", "ratings", "groups"]
USUAL_AGREEMENT = {"preference": 0.3, "accuracy": 0.6}


@dataclass(frozen=True)
class Proposal:
    """For groups, `annotators` and `overlap` count each of the two groups."""

    kind: Kind
    win_rate: float | None = None  # preference
    difference: float | None = None  # the other kinds; in points of the scale for ratings and groups
    items: int | None = None
    money: float | None = None  # a budget, in place of `items`
    system_agreement: float | None = None  # accuracy: how often both systems are right or both wrong
    annotators: int | None = None  # None for preferences means one independent verdict on each item
    overlap: int = 1
    label_agreement: float | None = None  # preference, accuracy: the correlation of two people's labels
    taste: float = 0.08  # preference: the standard deviation of people's own win rates
    outputs: int = 1  # ratings: the number of systems, if each one's output is an item of its own
    scale_min: float = 0
    scale_max: float = 1
    variances: Variances = PRESETS["high"]
    target: Target = field(default_factory=Target)
    costs: Costs = field(default_factory=Costs)

    def __post_init__(self) -> None:
        require(1 <= self.overlap <= MOST_OVERLAP, f"The overlap must be from 1 to {MOST_OVERLAP:,}.")
        require(1 <= self.outputs <= 100, "Plan for 1 to 100 outputs for each input.")
        require(self.outputs == 1 or self.kind == "ratings", "Only ratings can have an item for each output.")
        require(self.items is None or self.money is None, "Give the number of items or a budget, not both.")
        require(
            0 <= self.agreement < 1, "The agreement between annotators must be from 0 up to 1, such as 0.3."
        )

    @property
    def sides(self) -> int:
        return 2 if self.kind == "groups" else 1

    @property
    def units(self) -> str:
        """What `items` counts."""
        return "items" if self.outputs == 1 else "inputs"

    @property
    def agreement(self) -> float:
        """Between two people's labels of one item."""
        if self.kind not in USUAL_AGREEMENT:
            return self.variances.agreement
        return USUAL_AGREEMENT[self.kind] if self.label_agreement is None else self.label_agreement

    def design(self) -> Design:
        if self.kind == "accuracy":
            require(self.system_agreement is not None, "Say how often the two systems agree, such as 0.9.")
            return Accuracy(self.system_agreement or 0)
        if self.annotators is None:
            require(self.kind == "preference", "Say how many annotators will take part.")
            return Preference()
        crowd = Crowd(self.annotators, self.overlap)
        if self.kind == "preference":
            return CrowdPreference(crowd, self.agreement, self.taste)
        width = self.scale_max - self.scale_min
        if self.kind == "groups":
            return GroupGap(crowd, self.variances, width)
        return RatingGap(crowd, self.variances, width, together=self.outputs == 1)

    def effect(self) -> float | None:
        largest = self.design().largest_effect
        if self.kind == "preference":
            if self.win_rate is None:
                return None
            require(0 <= self.win_rate <= 1, "The win rate is a share from 0 to 1, such as 0.65.")
            require(
                self.win_rate != 0.5, "A win rate of 0.5 is no preference. Give the least that would matter."
            )
            return min(abs(self.win_rate - 0.5), largest)
        if self.difference is None:
            return None
        require(
            abs(self.difference) > 0,
            "No study can detect a difference of 0. Give the least that would matter.",
        )
        limit = (
            f"Systems that agree on {100 * (1 - largest):g}% of items differ by at most {largest:g}. "
            "Lower the difference (a share, such as 0.02) or the agreement."
            if self.kind == "accuracy"
            else f"A scale from {self.scale_min:g} to {self.scale_max:g} has no room for a difference of "
            f"{abs(self.difference):g}. Give the ends of your scale, or a smaller difference."
        )
        require(abs(self.difference) <= largest + 1e-12, limit)
        return min(abs(self.difference), largest)

    def budget_for(self, items: int, overlap: int | None = None) -> Budget:
        people = None if self.annotators is None else self.annotators * self.sides
        return budget(items * self.outputs, (overlap or self.overlap) * self.sides, self.costs, people)

    def size(self) -> int | None:
        """The items given, or as many as the money buys."""
        money = self.money
        if money is None:
            return self.items
        require(self.costs.hourly_pay > 0, "A budget needs an hourly pay above zero.")
        items = bisect_right(range(1, MOST_ITEMS + 1), money, key=lambda count: self.budget_for(count).cost)
        require(money > 0 and items > 0, f"A budget of {money:g} does not pay for one item.")
        return items

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        parts = {"variances": Variances, "target": Target, "costs": Costs}
        return cls(**stored | {name: part(**stored[name]) for name, part in parts.items()})
