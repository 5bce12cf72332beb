"""Who labels what, how people join, and the codes that they leave with."""

from typing import Any, Literal

from pydantic import Field

from projects.definition.source import Source
from projects.questions.values import as_number
from projects.schema import Section, is_on, placed

_ORDERS = {
    "fixed_order": "fixed",
    "ordered": "fixed",
    "fixed": "fixed",
    "random": "random",
    "least_annotated": "least_annotated",
}


class Assignment(Section):
    """Overlap, quota and order. Potato's keys for them, old and new, are read into this block."""

    labels_per_item: int | None = Field(
        None, ge=1, description="Annotators for each item. Unset is unlimited."
    )
    items_per_annotator: int | None = Field(None, ge=1, description="Items for each annotator. Unset is all.")
    order: Literal["fixed", "random", "least_annotated"] | None = Field(
        None, description="The order of items."
    )
    seed: int = Field(0, description="Makes the order repeatable.")
    lease_minutes: float = Field(30, gt=0, description="How long an unanswered item stays reserved.")


class Login(Section):
    """How annotators are told apart."""

    type: Literal["none", "password", "url_direct", "prolific", "mturk"] = Field(
        "none", description="The way in."
    )
    url_argument: str = Field(
        "PROLIFIC_PID", min_length=1, description="The URL parameter that holds their id."
    )


class AssignmentSettings(Section):
    assignment: Assignment = Field(default_factory=Assignment, description="Overlap, quota and order.")
    login: Login = Field(default_factory=Login, description="How annotators are told apart.")
    completion_code: str = Field("", description="Shown to people who finish.")


def read(data: dict[str, Any], source: Source) -> None:
    old = source.block(data, "automatic_assignment")
    switch = [old.pop(key) for key in ("on", "true", "True") if key in old]
    if switch and not is_on(switch[0]):
        old = {}
    per_item = ("num_annotators_per_item", "max_annotations_per_item", "min_annotators_per_instance")
    per_person = ("max_annotations_per_user", "per_annotator_quota")
    found = {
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
    prolific = source.block(data, "prolific")
    code = prolific.pop("completion_code", None)
    data["completion_code"] = data.get("completion_code") or code
    source.not_applied(prolific, "token")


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
