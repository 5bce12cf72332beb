"""Counts that any member of staff may see.

Three rules keep one person's answer out of them. Answers are counted in batches of five (`surveys.batches`).
Within a question, small groups are pooled with others until subtracting from the total tells nothing. Counts
that overlap a question's own (merged, banded, crossed, or asked only of some) are blurred.
"""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeVar, cast

from django.utils.crypto import salted_hmac

from projects.definition import Study
from projects.models import Project
from projects.questions import Answer
from projects.questions.numeric import Numeric
from surveys import state
from surveys.batches import SMALLEST_GROUP
from surveys.groups import Groups, attribute_names, divide
from surveys.models import Response
from surveys.reading import merged

T = TypeVar("T")

NO_ANSWER = "No answer"
NOT_SHOWN = "Not shown separately"


@dataclass(frozen=True)
class Totals:
    name: str
    title: str
    people: int
    counts: dict[str, int]
    approximate: bool = False

    @property
    def hidden(self) -> bool:
        return not self.counts.keys() - {NOT_SHOWN}


def pooled(counts: Mapping[str, int]) -> dict[str, int]:
    """Every count shown is five or more, and so is whatever any of them leaves of the total."""
    shown = {name: n for name, n in counts.items() if n >= SMALLEST_GROUP}
    total = sum(counts.values())
    if shown and (0 < total - sum(shown.values()) < SMALLEST_GROUP or max(shown.values()) == total):
        del shown[min(sorted(shown), key=shown.__getitem__)]
    rest = total - sum(shown.values())
    return shown | ({NOT_SHOWN: rest} if rest >= SMALLEST_GROUP else {})


def blurred(people: Collection[int]) -> int | None:
    """About how many, in fives. The same people always get the same noise, so asking again gains nothing."""
    if len(people) < SMALLEST_GROUP:
        return None
    noise = int(salted_hmac("blur", repr(sorted(people)), algorithm="sha256").hexdigest(), 16) % 5 - 2
    return SMALLEST_GROUP * round((len(people) + noise) / SMALLEST_GROUP)


class Sample:
    """A project's answers, ready to be counted. `exact` is only for people who may see survey answers."""

    def __init__(self, project: Project, *, exact: bool = False, study: Study | None = None) -> None:
        """`study` is an unsaved definition to try out."""
        self.study, self.exact = study or project.study, exact
        self._responses = Response.objects.filter(project=project, **({} if exact else {"batch__gt": 0}))
        stamp = (project.pk, project.created_at, state.revision(project), exact)
        self._counted = {} if study else _counts_at(stamp)

    @cached_property
    def backgrounds(self) -> dict[int, Answer]:
        return merged(self._responses)

    @cached_property
    def _in_part(self) -> dict[str, set[int]]:
        people: dict[str, set[int]] = {part: set() for part in Response.Part.values}
        for who, part in self._responses.values_list("respondent_id", "part"):
            people[part].add(who)
        return people

    def once(self, key: Hashable, count: Callable[[], T]) -> T:
        """Keep a count, never anyone's answers, until the answers or the definition change."""
        if key not in self._counted:
            self._counted[key] = count()
        return cast(T, self._counted[key])

    def asked(self, name: str) -> dict[int, Answer]:
        """The people whose answers to the questions behind this name can be counted."""
        part_of = self.study.part_of
        parts = [
            part_of.get(source) or part_of.get(source.partition(".")[0]) or Response.Part.IMPORTED
            for source in self.study.survey.sources_of(name)
        ]
        people = set.intersection(*(self._in_part[part] for part in parts))
        return {who: answers for who, answers in self.backgrounds.items() if who in people}

    def names(self) -> list[str]:
        return self.once("names", lambda: attribute_names(self.study, self.backgrounds))

    def questions(self) -> list[Totals]:
        return [self.totals(name) for name in self.names()]

    def totals(self, name: str) -> Totals:
        return self.once(("totals", name), lambda: self._count(name))

    def _count(self, name: str) -> Totals:
        asked = self.asked(name)
        groups = divide(self.study, name, asked)
        counts = groups.sizes | ({NO_ANSWER: rest} if (rest := len(asked) - len(groups.of)) else {})
        if self.exact:
            return Totals(name, groups.title, len(asked), counts)
        if self._can_be_recut(name):
            return Totals(
                name, groups.title, len(asked), _blurred_sizes(groups, len(asked)), approximate=True
            )
        return Totals(name, groups.title, len(asked), pooled(counts))

    def _can_be_recut(self, name: str) -> bool:
        """Whether a manager, or another question, decides which people each count covers."""
        question = self.study.survey_question(name) or self.study.survey_question(name.partition(".")[0])
        if name in self.study.survey.groupings or question is None:
            return name in self.study.survey.groupings
        return bool(question.display_logic or (isinstance(question, Numeric) and question.bands))


@lru_cache(maxsize=64)
def _counts_at(stamp: Hashable) -> dict[Hashable, object]:
    return {}


def _blurred_sizes(groups: Groups, people: int) -> dict[str, int]:
    members: dict[str, list[int]] = {group: [] for group in groups.sizes}
    for who, group in groups.of.items():
        members[group].append(who)
    sizes = {group: blurred(own) for group, own in members.items() if people - len(own) >= SMALLEST_GROUP}
    return {group: size for group, size in sizes.items() if size}


def safe_totals(project: Project) -> list[Totals]:
    """For each survey question and imported column."""
    return Sample(project).questions()
