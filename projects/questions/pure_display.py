from typing import Any, Literal

from django.utils.safestring import SafeString
from pydantic import Field

from projects.questions.base import Posted, Question, View
from projects.questions.markup import document, phrase
from projects.questions.values import AnswerError, ItemLike, Measure, Value


class PureDisplay(Question):
    """Words to read among the questions. It takes no answer."""

    template = "questions/pure_display.html"
    passed_over = Question.passed_over | {"allow_html"}

    annotation_type: Literal["pure_display"] = "pure_display"
    description: str = Field("", description="The text, in Markdown or HTML.")
    labels: tuple[str, ...] = Field((), description="Further paragraphs.")

    @property
    def required(self) -> bool:
        return False

    @property
    def heading(self) -> SafeString:
        return document(self.description)

    def coerce(self, raw: Any, item: ItemLike | None = None) -> Value:
        raise AnswerError("This is text to read, and takes no answer.")

    def parse(self, posted: Posted, item: ItemLike | None) -> Value:
        return None

    def measures(self) -> tuple[Measure, ...]:
        return ()

    def context(self, view: View) -> dict[str, Any]:
        return {"paragraphs": [phrase(label) for label in self.labels]}
