"""What kind of answer a question has, which sets its model and its export."""

from dataclasses import dataclass
from typing import Any

from accounts.errors import Refusal
from accounts.models import User
from crowdstats.options import Method
from projects.definition import Study
from projects.definition.fitting import Nature
from projects.models import Project
from projects.versions import update_definition

# Krippendorff's own floor for tentative conclusions, and the usual line below which agreement is only fair.
RELIABLE, FAIR = 0.667, 0.4


@dataclass(frozen=True)
class Choice:
    name: str
    about: str
    method: Method


NATURES: dict[Nature, Choice] = {
    "objective": Choice(
        "Objective",
        "There is one right answer. You get one label an item, from the most accurate model.",
        "auto",
    ),
    "partly_objective": Choice(
        "Partly objective",
        "It takes judgement, but one answer is best. You get one label, weighted by competence (MACE).",
        "mace",
    ),
    "subjective": Choice(
        "Subjective",
        "Honest people may differ. You keep the spread of opinion, and each group's label (NUTMEG).",
        "auto",
    ),
}


def suggest(alpha: float | None, groups_differ: bool) -> dict[str, Any] | None:
    """`alpha` is the agreement among the annotators who are not flagged."""
    if groups_differ:
        return {"nature": "subjective", "why": "Groups of annotators answer it differently."}
    if alpha is None:
        return None
    nature, how = (
        ("objective", "agree well")
        if alpha >= RELIABLE
        else ("partly_objective", "agree moderately")
        if alpha >= FAIR
        else ("subjective", "often disagree")
    )
    return {"nature": nature, "why": f"The annotators who read the items {how} (alpha {alpha:.2f})."}


def set_nature(project: Project, question: str, nature: str, *, by: User | None) -> None:
    if question not in project.study.form.by_name:
        raise Refusal(f"This study has no question named {question!r}.")
    if nature not in NATURES:
        raise Refusal(f"Choose from: {', '.join(NATURES)}.")
    data = project.study.model_dump(mode="json")
    data["results"]["questions"][question] = nature
    update_definition(project, Study.model_validate(data), by=by, expected_version=project.version)
