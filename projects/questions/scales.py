"""How ordered labels become scores."""

from collections.abc import Sequence
from typing import Any

from pydantic import AliasChoices, Field

from projects.questions.base import Question
from projects.questions.labels import Label, scores_of
from projects.schema import Reader


class Reversible(Question):
    reverse: bool = Field(
        False,
        validation_alias=AliasChoices("reverse", "reverse_scored", "reverse_coded"),
        description="The question is worded the other way round, so the high end scores lowest.",
    )
    reverse_of: str = Field(
        "", description="The question that this one is the opposite of. Implies `reverse`."
    )

    @classmethod
    def reshape(cls, data: Any, reader: Reader | None) -> Any:
        data = super().reshape(data, reader)
        if isinstance(data, dict) and data.get("reverse_of"):
            data["reverse"] = True
        return data


def ordinal(labels: Sequence[Label], *, reverse: bool = False) -> dict[str, Any]:
    """A measure's labels and scores, lowest first. Reverse wording gives the last label the lowest score."""
    ranked = sorted(zip(scores_of(labels), (label.name for label in labels), strict=True))
    names = tuple(name for _, name in ranked)
    scores = tuple(score for score, _ in ranked)
    if reverse:
        names, scores = names[::-1], tuple(scores[0] + scores[-1] - score for score in reversed(scores))
    return {"labels": names, "scores": scores, "bounds": (scores[0], scores[-1]), "reversed": reverse}


def numbered(size: int, words: Sequence[str] = ()) -> tuple[Label, ...]:
    """The points 1 to `size`, with a word for each of the first points."""
    return tuple(Label(name=str(n + 1), text=words[n] if n < len(words) else "") for n in range(size))
