from typing import Literal

from pydantic import Field

from projects.questions.choice import SingleChoice


class Radio(SingleChoice):
    """One of several options, all in view."""

    template = "questions/choices.html"

    annotation_type: Literal["radio"] = "radio"
    horizontal: bool = Field(False, description="Puts the options in a row where there is room.")
