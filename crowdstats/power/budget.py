"""What a plan costs, and what its overlap buys."""

from dataclasses import dataclass
from math import ceil

from crowdstats.power.design import MOST_ANNOTATORS, require

# With fewer people than this, their own tastes weigh on the result.
USUAL_CROWD = 20
FEWEST_KEPT = 0.85


@dataclass(frozen=True)
class Costs:
    seconds_per_item: float = 30
    hourly_pay: float = 12
    fee: float = 0  # the recruiting platform's share on top of the pay, such as 0.33
    minutes_to_start: float = 5  # consent, survey and instructions, once for each person
    minutes_per_person: float = 60  # how long one person labels, where the plan leaves their number open

    def __post_init__(self) -> None:
        require(0 < self.seconds_per_item <= 86_400, "The time for one item must be above zero, up to a day.")
        require(0 <= self.hourly_pay <= 1e9, "The hourly pay must be zero or more.")
        require(0 <= self.fee <= 10, "The platform's fee is a share of the pay, such as 0.33.")
        require(0 <= self.minutes_to_start <= 1e4, "The time to start must be zero or more.")
        require(0 < self.minutes_per_person <= 1e6, "The time that one person labels must be above zero.")


@dataclass(frozen=True)
class Budget:
    items: int
    overlap: int
    labels: int
    annotators: int
    items_per_annotator: int
    hours: float
    cost: float


def budget(items: int, overlap: int, costs: Costs, annotators: int | None = None) -> Budget:
    labels = items * overlap
    can_recruit = annotators is None
    if annotators is None:
        needed = ceil(labels * costs.seconds_per_item / 60 / costs.minutes_per_person)
        annotators = min(max(needed, USUAL_CROWD), MOST_ANNOTATORS)
    annotators = min(max(annotators, overlap), labels)
    quota = ceil(labels / annotators)
    if can_recruit and ceil(labels / quota) < FEWEST_KEPT * annotators:
        # Rounding a small quota up would let too few people finish the study.
        quota -= 1
        annotators = ceil(labels / quota)
    hours = labels * costs.seconds_per_item / 3600 + annotators * costs.minutes_to_start / 60
    cost = hours * costs.hourly_pay * (1 + costs.fee)
    return Budget(items, overlap, labels, annotators, quota, hours, cost)


def reliability(agreement: float, overlap: int) -> float:
    """Spearman and Brown: how well the mean of `overlap` labels would correlate with a second such mean."""
    return overlap * agreement / (1 + (overlap - 1) * agreement)
