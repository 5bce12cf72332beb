"""How survey answers become groups. The answers themselves are never changed."""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from projects.questions.values import Value, as_number, tidy
from projects.schema import Mistake, Reader, Section, placed, repeated

PREFER_NOT = "Prefer not to say"
SEVERAL = "More than one"
LONGEST_NAME = 200

_DECLINED = re.compile(
    r"(i('?d| would)? )?(prefer|rather|choose|(do not|don'?t) (want|wish)) (not )?(to )?(not )?"
    r"(say|answer|disclose|respond|state|specify|tell|share)\b.*"
    r"|(i )?declined?( to \w+)?|refused|no answer|not (stated|disclosed|answered)|n/a"
    r"|أفضّ?ل عدم (الإجابة|الإفصاح)|नहीं बताना चाहते|बताना नहीं चाहते"
)
_EXPIRED = ("consent_revoked", "data_expired")


def is_missing(text: str) -> bool:
    """Blank, or one of Prolific's marks for a value that it no longer gives out."""
    return text.strip().casefold() in ("", *_EXPIRED)


@lru_cache(maxsize=4096)
def is_declined(text: str) -> bool:
    return is_missing(text) or bool(_DECLINED.fullmatch(text.casefold().replace("\u2019", "'").strip(" .")))


def parts_of(answer: Value) -> list[str]:
    """What an answer says, without any refusal to say."""
    given = answer if isinstance(answer, list) else [] if answer is None else [answer]
    return [text for part in given if not is_declined(text := str(part))]


def as_list(given: Any) -> Any:
    return placed([given], given) if isinstance(given, str | int | float) else given


class Merge(Section):
    """Several answers that count as one group."""

    name: str = Field(min_length=1, max_length=LONGEST_NAME, description="The group's name.")
    answers: tuple[str, ...] = Field(min_length=1, description="The answers that it holds.")


class Grouping(Section):
    """One way to divide people. `nutmeg.group_by` and quotas can name it like a question."""

    name: str = Field(min_length=1, max_length=LONGEST_NAME, description="The grouping's name.")
    question: str = Field("", description="The survey question, or imported column, that it reads.")
    merge: tuple[Merge, ...] = Field((), description="Answers to put together, as `Group: [answer, answer]`.")
    others: str = Field("", max_length=LONGEST_NAME, description="One group for every answer not merged.")
    leave_out: tuple[str, ...] = Field((), description="Answers that form no group.")
    bands: tuple[float, ...] = Field(
        (), max_length=100, description="The numbers at which a new band starts."
    )
    multiple: Literal["mixed", "combination", "first", "none"] = Field(
        "mixed",
        description="Where someone who fits several groups goes: in one mixed group, in a group for that "
        "combination, in the first that fits, or in none.",
    )
    cross: tuple[str, ...] = Field((), description="Two questions or groupings, for a group for each pair.")

    @classmethod
    def reshape(cls, data: Any, reader: Reader | None) -> Any:
        if isinstance(data, dict):
            # Kept as a list, because order matters and PostgreSQL does not keep the order of keys.
            if isinstance(merge := data.get("merge"), dict):
                blocks = [placed({"name": name, "answers": as_list(v)}, name) for name, v in merge.items()]
                data["merge"] = placed(blocks, merge)
            data |= {key: as_list(data[key]) for key in ("leave_out", "bands") if key in data}
        return data

    @model_validator(mode="after")
    def _is_one_rule(self) -> Self:
        if bool(self.question) == bool(self.cross):
            raise Mistake("Give the grouping either a `question`, or `cross: [one, other]`.")
        if self.cross and (len(self.cross) != 2 or self.cross[0] == self.cross[1]):
            raise Mistake("Name two different questions or groupings to cross.", "cross")
        if self.cross and (self.merge or self.bands or self.others or self.leave_out):
            raise Mistake("Merge or band in a grouping of its own, and cross that one.", "cross")
        if self.bands and (self.merge or self.others):
            raise Mistake("Use `bands` for a number or `merge` for options, not both.", "bands")
        if any(low >= high for low, high in pairwise(self.bands)):
            raise Mistake("List the numbers in rising order, as in `bands: [30, 50]`.", "bands")
        for _, answer in repeated(answer.casefold() for merge in self.merge for answer in merge.answers):
            raise Mistake(f"{answer!r} is in two groups. Keep it in one.", "merge")
        return self

    @cached_property
    def band_names(self) -> tuple[str, ...]:
        if not (edges := [tidy(edge) for edge in self.bands]):
            return ()
        between = (f"{low} to under {high}" for low, high in pairwise(edges))
        return (f"Under {edges[0]}", *between, f"{edges[-1]} or more")

    @cached_property
    def _group_of_answer(self) -> dict[str, str]:
        merged = {answer.casefold(): merge.name for merge in self.merge for answer in merge.answers}
        return merged | {answer.casefold(): "" for answer in self.leave_out}

    def _one(self, part: str) -> str:
        group = self._group_of_answer.get(part.casefold(), self.others or part)
        if group and self.bands:
            number = as_number(part)
            return "" if number is None else self.band_names[bisect_right(self.bands, number)]
        return group

    def group_for(self, answer: Value) -> str:
        """The group for an answer to `question`, or "" for none."""
        groups = [group for group in dict.fromkeys(map(self._one, parts_of(answer))) if group]
        if len(groups) > 1:
            merged = [merge.name for merge in self.merge if merge.name in groups]
            ranked = list(dict.fromkeys([*merged, *groups]))
            choices = {"mixed": SEVERAL, "combination": " + ".join(sorted(groups)), "first": ranked[0]}
            groups = [choices.get(self.multiple, "")]
        return groups[0][:LONGEST_NAME] if groups else ""
