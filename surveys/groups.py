"""A project's people in groups, for fits and comparisons."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from projects.definition import Study
from projects.definition.survey import group_names
from projects.models import Project
from projects.questions import Answer, Question
from projects.questions.choice import Choice
from projects.questions.likert import Likert
from projects.questions.numeric import Numeric
from surveys.batches import SMALLEST_GROUP
from surveys.dividing import distinct_parts, divider, plain_grouping
from surveys.reading import read_backgrounds

SMALLER_GROUPS = "Smaller groups"
# An imported column with more values than this is free text or an id, and no way to divide people.
MOST_VALUES = 300


@dataclass(frozen=True)
class Groups:
    """One way to divide people. Whoever declined, or gave no answer, is not in `of`."""

    name: str
    title: str
    of: dict[int, str]
    order: tuple[str, ...] = ()

    @cached_property
    def sizes(self) -> dict[str, int]:
        """Exact, so only for people who may see survey answers. Others get `surveys.totals`."""
        counted = Counter(self.of.values())
        return {group: counted[group] for group in (*self.order, *sorted(counted)) if counted[group]}

    @property
    def has_small(self) -> bool:
        return any(size < SMALLEST_GROUP for size in self.sizes.values())

    def among(self, respondents: Collection[int]) -> Self:
        """Only these people, such as those whose labels are used. Apply it before `merged`."""
        kept = set(respondents)
        return replace(self, of={who: group for who, group in self.of.items() if who in kept})

    def merged(self) -> Self:
        """Groups of fewer than five become one group, or none if together they are still fewer."""
        small = {group for group, size in self.sizes.items() if size < SMALLEST_GROUP}
        enough = sum(self.sizes[group] for group in small) >= SMALLEST_GROUP
        of = {
            who: SMALLER_GROUPS if g in small else g for who, g in self.of.items() if enough or g not in small
        }
        return replace(self, of=of, order=(*self.sizes, SMALLER_GROUPS))

    def for_fit(self) -> Self:
        """`merged`, unless that leaves nothing to compare. Then `has_small` is true, and whatever is made
        from the groups is only for people who may see survey answers."""
        merged = self.merged()
        return merged if len(merged.sizes) > 1 else self


def divide(study: Study, name: str, backgrounds: Mapping[int, Answer]) -> Groups:
    group_of = divider(study, name, backgrounds.values())
    of = {who: group for who, answers in backgrounds.items() if (group := group_of(answers))}
    asked = {question.name: question for question in study.survey_questions}
    order = group_names(name, study.survey, asked)
    if not order and name not in study.survey.groupings:
        order = plain_grouping(study, name, backgrounds.values()).band_names
    return Groups(name, asked[name].title if name in asked else name, of, order)


def _attributes_of(question: Question) -> list[str]:
    if isinstance(question, Choice | Likert | Numeric):
        return [question.name]
    return [m.key for m in question.measures() if m.kind in ("nominal", "ordinal") and not m.derived]


def attribute_names(study: Study, backgrounds: Mapping[int, Answer]) -> list[str]:
    """The questions and imported columns whose answers can be counted. Free text cannot."""
    columns = {name for answers in backgrounds.values() for name in answers} - study.part_of.keys()
    countable = []
    for name in sorted(columns):
        values = distinct_parts(backgrounds.values(), name)
        if 0 < len(values) <= MOST_VALUES or plain_grouping(study, name, backgrounds.values()).bands:
            countable.append(name)
    return [name for question in study.survey_questions for name in _attributes_of(question)] + countable


def groups_by(project: Project, name: str) -> Groups:
    """By respondent id, for a grouping, a question or an imported column. An unknown name has nobody."""
    return divide(project.study, name, read_backgrounds(project))


def all_groupings(project: Project) -> dict[str, Groups]:
    """Those in `nutmeg.group_by` first, then the other groupings, the questions and the imported columns."""
    study, backgrounds = project.study, read_backgrounds(project)
    names = [*study.nutmeg.group_by, *study.survey.groupings, *attribute_names(study, backgrounds)]
    return {name: divide(study, name, backgrounds) for name in dict.fromkeys(names)}
