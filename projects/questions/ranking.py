from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import Field

from projects.questions.base import Seed, View, arranged, randomise_field
from projects.questions.labels import Label, Labels, names_of
from projects.questions.rows import Rows
from projects.questions.values import (
    AnswerError,
    ItemLike,
    Measure,
    Observation,
    Value,
    number_between,
    structured,
)
from projects.questions.wording import gettext


class Ranking(Rows):
    """The labels put in order. Each gets a rank, and 1 is the best."""

    template = "questions/ranking.html"

    annotation_type: Literal["ranking"] = "ranking"
    labels: Labels = Field(min_length=2, max_length=50, description="The things to rank.")
    allow_ties: bool = Field(False, description="Lets several labels share a rank.")
    randomize_order: bool = randomise_field("the labels")

    @property
    def options(self) -> tuple[Label, ...]:
        return self.labels

    def rows(self, item: ItemLike | None) -> Sequence[Label]:
        return self.labels

    def coerce(self, raw: Any, item: ItemLike | None = None) -> Value:
        """Also takes the labels in order, best first, as a list or joined by commas."""
        raw = structured(raw)
        if isinstance(raw, str):
            raw = raw.split(",")
        if isinstance(raw, list | tuple):
            raw = {str(label): rank for rank, label in enumerate(raw, 1)}
        return super().coerce(raw, item)

    def coerce_one(self, raw: Any, row: str) -> Value:
        return number_between(raw, 1, len(self.labels), 1)

    def completed(self, answers: dict[str, Value], item: ItemLike | None) -> Value:
        if len(answers) < len(self.labels):
            raise AnswerError(gettext("Give every option a rank."))
        ranks = sorted(answers.values())
        if not self.allow_ties and len(set(ranks)) < len(ranks):
            raise AnswerError(gettext("Use each rank only once."))
        # 1, 1, 2 and 1, 1, 3 are the same order, so they are stored alike.
        return {name: ranks.index(rank) + 1 for name, rank in answers.items()}

    def describe(self, value: Value) -> str:
        return ", ".join(f"{rank}. {name}" for name, rank in sorted(value.items(), key=lambda pair: pair[1]))

    def measures(self) -> tuple[Measure, ...]:
        return (self.measure("ranking", labels=names_of(self.labels)),)

    def observe(self, value: Value, item: ItemLike | None = None) -> Iterator[Observation]:
        ranked = tuple(label.name for label in self.labels if label.name in value)
        yield Observation(self.name, tuple(value[name] for name in ranked), options=ranked)

    def order(self, item: ItemLike | None, seed: Seed) -> tuple[str, ...] | None:
        return self.shuffled(names_of(self.labels), seed) if self.randomize_order else None

    def context(self, view: View) -> dict[str, Any]:
        parts = {label.name: n for n, label in enumerate(self.labels)}
        rows = [
            {
                "label": label,
                "key": "1234567890"[position : position + 1],
                "field": self.field(parts[label.name]),
                "value": self.entry_of(view, parts[label.name]),
            }
            for position, label in enumerate(arranged(self.labels, view.order))
        ]
        return {"rows": rows, "ranks": [str(n + 1) for n in range(len(rows))]}
