"""Guidelines, training, calibration, attention checks and gold."""

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from projects.schema import Section

if TYPE_CHECKING:
    from projects.definition.study import Study

SpecialKind = Literal["training", "calibration", "attention", "gold"]


class Training(Section):
    """Practice items, with feedback."""

    enabled: bool = Field(False, description="Switches it on.")
    data_file: str = Field("", description="The items, each with `correct_answers` and an `explanation`.")


class ExtraItems(Section):
    """Items from a file of their own."""

    enabled: bool = Field(False, description="Switches them on.")
    items_file: str = Field("", description="The items.")


class QualitySettings(Section):
    annotation_instructions: str = Field("", description="The guidelines, in Markdown or HTML.")
    annotation_codebook_url: str = Field(
        "", pattern=r"^(https?://\S+)?$", description="A link to fuller ones."
    )
    ui_language: str = Field("en", description="The language of the annotator's pages.")
    training: Training = Field(default_factory=Training, description="Practice items, with feedback.")
    calibration: ExtraItems = Field(default_factory=ExtraItems, description="Items that everyone sees first.")
    attention_checks: ExtraItems = Field(
        default_factory=ExtraItems, description="Items with an obvious answer."
    )
    gold_standards: ExtraItems = Field(default_factory=ExtraItems, description="Items with a known answer.")


def special_files(study: "Study") -> dict[SpecialKind, tuple[str, tuple[str, str]]]:
    """For each kind of item that is switched on, its file's name and the keys that hold that name."""
    blocks: dict[SpecialKind, tuple[str, str]] = {
        "training": ("training", "data_file"),
        "calibration": ("calibration", "items_file"),
        "attention": ("attention_checks", "items_file"),
        "gold": ("gold_standards", "items_file"),
    }
    return {
        kind: (getattr(getattr(study, block), key), (block, key))
        for kind, (block, key) in blocks.items()
        if getattr(study, block).enabled and getattr(getattr(study, block), key)
    }
