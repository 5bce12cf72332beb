"""Who may take part, how answers become groups, and what becomes of them afterwards."""

from collections.abc import Iterator, Mapping
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from pydantic import AliasChoices, Field

from projects.definition.groupings import SEVERAL, Grouping, as_list, is_declined
from projects.questions import Question
from projects.questions.labels import names_of
from projects.questions.logic import Condition
from projects.questions.numeric import Numeric
from projects.schema import Mistake, Reader, Section, listing, repeated, suggestion

if TYPE_CHECKING:
    from projects.definition.study import Study


class Quota(Section):
    """A limit on the people who give an answer."""

    question: str = Field(min_length=1, description="A pre-study question, or a grouping.")
    answers: tuple[str, ...] = Field(
        (),
        validation_alias=AliasChoices("answers", "answer"),
        description="The answers that share the limit. Left out, each answer has this limit to itself.",
    )
    limit: int = Field(ge=0, description="The most people.")

    @classmethod
    def reshape(cls, data: Any, reader: Reader | None) -> Any:
        if isinstance(data, dict):
            data |= {key: as_list(data[key]) for key in ("answers", "answer") if key in data}
        return data


class Survey(Section):
    """What is done with the survey's answers."""

    screening: tuple[Condition, ...] = Field(
        (), max_length=100, description="Conditions on pre-study answers that everyone must meet."
    )
    quotas: tuple[Quota, ...] = Field(
        (), max_length=500, description="Limits on the people who give an answer."
    )
    hold_minutes: float = Field(
        60,
        gt=0,
        le=525_600,
        description="How long an absent person who has labelled nothing keeps their place.",
    )
    hold_days: float = Field(
        3, gt=0, le=3650, description="How long an absent person who has started labelling keeps their place."
    )
    groups: tuple[Grouping, ...] = Field(
        (), max_length=100, description="Ways to divide people by their answers."
    )
    on_withdrawal: Literal["remove", "anonymise"] = Field(
        "remove",
        description="Whether the labels of someone who withdraws are deleted, or kept without their id.",
    )
    erase_on: date | None = Field(None, description="The day (UTC) on which all survey answers are erased.")

    @cached_property
    def groupings(self) -> dict[str, Grouping]:
        return {grouping.name: grouping for grouping in self.groups}

    def erased_by(self, day: date) -> bool:
        return self.erase_on is not None and self.erase_on <= day

    def sources_of(self, name: str) -> list[str]:
        """The questions that a grouping reads. A question reads itself."""
        if (grouping := self.groupings.get(name)) is None:
            return [name]
        return [
            self.groupings[side].question if side in self.groupings else side for side in grouping.cross
        ] or [grouping.question]


def check(study: "Study") -> Iterator[Mistake]:
    asked = {question.name: question for question in study.survey_questions}
    first = {q.name: q for page in study.pages("prestudy") for q in page.form.questions if q.name in asked}
    survey = study.survey
    for index, name in repeated(grouping.name for grouping in survey.groups):
        yield Mistake(f"Two groupings are named {name!r}. Rename one.", "survey", "groups", index)
    for index, grouping in enumerate(survey.groups):
        for mistake in _check_grouping(grouping, survey, asked):
            yield Mistake(str(mistake), "survey", "groups", index, *mistake.path)
    for index, rule in enumerate(survey.screening):
        if rule.question not in first:
            yield Mistake(_unknown(rule.question, first), "survey", "screening", index)
        elif rule.operator in ("equals", "not_equals"):
            for problem in _not_options(rule.values, _options(first[rule.question]), rule.question):
                yield Mistake(problem, "survey", "screening", index, "value")
    for index, quota in enumerate(survey.quotas):
        if unknown := [name for name in survey.sources_of(quota.question) if name not in first]:
            yield Mistake(_unknown(unknown[0], first), "survey", "quotas", index)
        else:
            known = group_names(quota.question, survey, asked)
            for problem in _not_options(quota.answers, known, quota.question):
                yield Mistake(problem, "survey", "quotas", index)
            if any(map(is_declined, quota.answers)):
                message = "People who do not say are in no group. Screen them out instead."
                yield Mistake(message, "survey", "quotas", index)


def group_names(name: str, survey: Survey, asked: Mapping[str, Question]) -> tuple[str, ...]:
    """The groups that a question or grouping can give, in order. Empty where only the answers can tell."""
    grouping = survey.groupings.get(name)
    if grouping is None:
        question = asked.get(name)
        if isinstance(question, Numeric):
            return question.bands
        return tuple(option for option in _options(question) if not is_declined(option))
    if grouping.cross:
        if any(side in survey.groupings and survey.groupings[side].cross for side in grouping.cross):
            return ()
        one, other = (group_names(side, survey, asked) for side in grouping.cross)
        return tuple(f"{a}, {b}" for a in one for b in other)
    if grouping.bands or grouping.multiple == "combination":
        return grouping.band_names
    question = asked.get(grouping.question)
    groups = [grouping.group_for(option) for option in _options(question)]
    several = [SEVERAL] if question and question.annotation_type == "multiselect" else []
    return tuple(group for group in dict.fromkeys([*groups, *several]) if group)


def _check_grouping(grouping: Grouping, survey: Survey, asked: Mapping[str, Question]) -> Iterator[Mistake]:
    if grouping.name in asked:
        yield Mistake("A survey question has this name. Give the grouping another.", "name")
    if grouping.question != grouping.name and grouping.question in survey.groupings:
        yield Mistake("This names a grouping. Name the question that it reads instead.", "question")
    if any(side in survey.groupings and survey.groupings[side].cross for side in grouping.cross):
        yield Mistake("A crossed grouping cannot be crossed again. Cross two questions.", "cross")
    # Any other name may be a column that is imported later.
    if question := asked.get(grouping.question):
        named = [*(answer for merge in grouping.merge for answer in merge.answers), *grouping.leave_out]
        for problem in _not_options(tuple(named), _options(question), question.name):
            yield Mistake(problem, "merge" if grouping.merge else "leave_out")
    for name in grouping.cross or (grouping.question,):
        if name not in asked and name not in survey.groupings and (close := suggestion(name, asked)):
            yield Mistake(f"No survey question is named {name!r}.{close}")


def _options(question: Question | None) -> tuple[str, ...]:
    return names_of(question.options) if question else ()


def _not_options(answers: tuple[str, ...], options: tuple[str, ...], name: str) -> Iterator[str]:
    known = {option.casefold() for option in options}
    for answer in answers:
        if known and answer.casefold() not in known and not is_declined(answer):
            yield f"{name!r} can never be {answer!r}. Choose from: {listing(options)}."


def _unknown(name: str, known: Mapping[str, Question]) -> str:
    remedy = f"Choose from: {listing(known)}." if known else "Add a prestudy phase that asks it."
    return f"No pre-study question is named {name!r}. {remedy}"
