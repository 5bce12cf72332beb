from typing import Literal

from pydantic import Field

from projects.questions.numeric import Numeric


class Number(Numeric):
    """A typed number."""

    template = "questions/number.html"

    annotation_type: Literal["number"] = "number"
    placeholder: str = Field("", description="A hint inside the empty box.")
