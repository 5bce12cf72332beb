"""When and how labels are worked out from the answers."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import Field

from projects.schema import Mistake, Section, listing

if TYPE_CHECKING:
    from projects.definition.study import Study


class Mace(Section):
    """The fit that gives each item a label and each annotator a competence."""

    passed_over = frozenset({"output_subdir", "cache_results"})

    enabled: bool = Field(True, description="Fits while the study runs.")
    trigger_every_n: int = Field(
        10, description="Refits after this many new answers. 0 means only on request."
    )
    min_annotations_per_item: int = Field(3, ge=1, description="Items with fewer answers wait.")
    min_items: int = Field(5, ge=1, description="The fit waits for this many items.")
    num_restarts: int = Field(10, ge=1, le=1000, description="Starting points.")
    num_iters: int = Field(50, ge=1, le=100_000, description="Iterations from each.")
    alpha: float = Field(0.5, gt=0, description="The prior on guessing.")
    beta: float = Field(0.5, gt=0, description="The prior on knowing.")


class Nutmeg(Section):
    """The fit that gives each item a label for each survey group."""

    enabled: bool = Field(True, description="Fits when there is something to group by.")
    group_by: tuple[str, ...] = Field((), description="The survey questions whose answers make the groups.")


class FittingSettings(Section):
    mace: Mace = Field(default_factory=Mace, description="Labels and competence.")
    nutmeg: Nutmeg = Field(default_factory=Nutmeg, description="Labels by group.")


def check(study: "Study") -> Iterator[Mistake]:
    # Without a survey, the backgrounds may be imported later.
    known = [question.name for question in study.survey_questions]
    for index, name in enumerate(study.nutmeg.group_by):
        if known and name not in known:
            message = f"No survey question is named {name!r}. Choose from: {listing(known)}."
            yield Mistake(message, "nutmeg", "group_by", index)
