from functools import cached_property
from typing import Any, Literal

from pydantic import Field

from projects.questions.base import View, arranged
from projects.questions.choice import SingleChoice
from projects.questions.labels import Label
from projects.questions.markup import plain
from projects.questions.predefined import Predefined, predefined_labels


class Select(SingleChoice):
    """One option from a drop-down list, for long lists."""

    template = "questions/select.html"

    annotation_type: Literal["select"] = "select"
    use_predefined_labels: Predefined | None = Field(
        None, description="A built-in list, put before `labels`."
    )

    @cached_property
    def options(self) -> tuple[Label, ...]:
        own = {label.name for label in self.labels}
        built_in = predefined_labels(self.use_predefined_labels) if self.use_predefined_labels else ()
        return (*(label for label in built_in if label.name not in own), *self.labels)

    def context(self, view: View) -> dict[str, Any]:
        labels = arranged(self.offered(view.item), view.order)
        entries = [(label.name, plain(label.text or label.name)) for label in labels]
        return {"entries": entries, "value": self.entry_of(view)}
