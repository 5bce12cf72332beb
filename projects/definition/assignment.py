"""Who labels what."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AliasChoices, Field

from projects.definition.login import LoginSettings, read_login
from projects.definition.source import Source
from projects.questions.values import as_number
from projects.schema import Mistake, Reader, Section, is_on, placed

if TYPE_CHECKING:
    from projects.definition.study import Study

MOST = 10_000_000

_ORDERS = {
    "fixed_order": "fixed",
    "ordered": "fixed",
    "fixed": "fixed",
    "random": "random",
    "least_annotated": "least_annotated",
}


class OverlapSample(Section):
    """A random share of the items that gets more labels, for measuring agreement."""

    share: float = Field(
        gt=0, le=1, validation_alias=AliasChoices("share", "fraction"), description="The share, such as 0.1."
    )
    labels: int = Field(
        ge=1,
        le=MOST,
        validation_alias=AliasChoices("labels", "count"),
        description="Annotators for each of those items.",
    )


class Adaptive(Section):
    """Stop when an item's label is settled, and ask again, up to the overlap, when it is not."""

    min_labels: int = Field(3, ge=2, le=MOST, description="Every item gets at least this many labels.")
    caution: float = Field(1, gt=0, le=10, description="Above 1 spends more labels before it is satisfied.")


class Assignment(Section):
    """Overlap, quota and order. Potato's keys for them, old and new, are read into this block."""

    labels_per_item: int | None = Field(
        None, ge=1, le=MOST, description="Annotators for each item. Unset is unlimited."
    )
    items_per_annotator: int | None = Field(
        None, ge=1, le=MOST, description="Items for each annotator. Unset is all."
    )
    quotas: dict[str, Annotated[int, Field(ge=0, le=MOST)]] = Field(
        default_factory=dict, description="Other numbers of items for particular annotator ids."
    )
    order: Literal["fixed", "random", "least_annotated"] | None = Field(
        None, description="The order of items. Unset is random."
    )
    seed: int = Field(0, description="Makes the order repeatable.")
    lease_minutes: float = Field(30, gt=0, le=MOST, description="How long an unanswered item stays reserved.")
    balance_groups: bool = Field(
        True, description="Spreads each item's labels over the groups of the first `nutmeg.group_by` entry."
    )
    overlap_sample: OverlapSample | None = Field(None, description="A share of the items with more labels.")
    adaptive: Adaptive | None = Field(None, description="Makes `labels_per_item` the most that an item gets.")

    @classmethod
    def reshape(cls, data: Any, reader: Reader | None) -> Any:
        if isinstance(data, dict) and isinstance(switch := data.get("adaptive"), str | bool):
            data["adaptive"] = {} if is_on(switch) else None
        return data

    def quota_of(self, annotator_id: str) -> int | None:
        return self.quotas.get(annotator_id, self.items_per_annotator)

    @property
    def spreads(self) -> bool:
        """Whether the least annotated item goes first. With no target, others would never get a turn."""
        return self.order == "least_annotated" or (self.labels_per_item is None and self.order != "fixed")

    @property
    def mixes(self) -> bool:
        return self.order != "fixed" and not self.spreads


class AssignmentSettings(LoginSettings):
    assignment: Assignment = Field(default_factory=Assignment, description="Overlap, quota and order.")


def read(data: dict[str, Any], source: Source) -> None:
    old = source.block(data, "automatic_assignment")
    switch = [old.pop(key) for key in ("on", "true", "True") if key in old]
    if switch and not is_on(switch[0]):
        old = {}
    per_item = ("num_annotators_per_item", "max_annotations_per_item", "min_annotators_per_instance")
    per_person = ("max_annotations_per_user", "per_annotator_quota")
    found = {
        "overlap_sample": _part_of(data.get("num_annotators_per_item"), "overlap_sample"),
        "quotas": _part_of(data.get("per_annotator_quota"), "by_user"),
        "labels_per_item": _limit(
            [*(data.pop(k, None) for k in per_item), old.pop("labels_per_instance", None)], source
        ),
        "items_per_annotator": _limit(
            [*(data.pop(k, None) for k in per_person), old.pop("instance_per_annotator", None)], source
        ),
        "order": _order(data.pop("assignment_strategy", None) or old.pop("sampling_strategy", None), source),
        "seed": data.pop("random_seed", None),
    }
    source.not_applied(old, "output_filename", "sampling_strategy")
    reclaim = source.block(data, "instance_reclaim")
    if is_on(reclaim) and (hours := as_number(reclaim.get("timeout_hours", 24))):
        found["lease_minutes"] = hours * 60
    own = source.block(data, "assignment")
    data["assignment"] = placed({key: value for key, value in found.items() if value is not None} | own, own)
    read_login(data, source)


def _part_of(block: Any, key: str) -> Any:
    part = block.pop(key, None) if isinstance(block, dict) else None
    return part or None


def check(study: "Study") -> Iterator[Mistake]:
    rules = study.assignment
    if rules.overlap_sample and rules.overlap_sample.labels < (rules.labels_per_item or MOST):
        message = (
            "The sample must get at least as many labels as the other items. Set a lower overlap for those."
        )
        yield Mistake(message, "assignment", "overlap_sample")
    if rules.adaptive and (rules.labels_per_item or 0) <= rules.adaptive.min_labels:
        message = f"Adaptive overlap needs a limit. Set the overlap above {rules.adaptive.min_labels}."
        yield Mistake(message, "assignment", "adaptive")
    if rules.adaptive and not any(measure.kind in ("nominal", "ordinal") for measure in study.measures):
        message = (
            "Adaptive overlap needs a question with labels to settle, such as a radio. Add one, or remove it."
        )
        yield Mistake(message, "assignment", "adaptive")


def _limit(spellings: list[Any], source: Source) -> Any:
    """The first of several spellings that sets a limit. Potato writes "unlimited" as 0 or -1."""
    limits = []
    for given in spellings:
        if isinstance(given, dict):
            source.not_applied(given, "default")
            given = given.get("default")
        if given is not None and as_number(given) not in (0, -1):
            limits.append(given)
    for other in limits[1:]:
        if other != limits[0]:
            source.notice(
                other, f"{other} is not applied, because another key sets this limit to {limits[0]}."
            )
    return limits[0] if limits else None


def _order(given: Any, source: Source) -> str | None:
    name = given.get("name") if isinstance(given, dict) else given
    if name and str(name) not in _ORDERS:
        source.notice(name, f"The strategy {str(name)!r} is not applied. Items come in Aril's usual order.")
    return _ORDERS.get(str(name))


def write(data: dict[str, Any]) -> None:
    own = data.pop("assignment", {})
    if own.get("order") == "fixed":
        own["order"] = "fixed_order"
    names = {
        "labels_per_item": "num_annotators_per_item",
        "items_per_annotator": "max_annotations_per_user",
        "order": "assignment_strategy",
        "seed": "random_seed",
    }
    data |= {theirs: own.pop(ours) for ours, theirs in names.items() if ours in own}
    if own:
        data["assignment"] = own
