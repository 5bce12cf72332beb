"""A row for each annotator."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.db.models import Count

from aggregation.tables import STANDING, standings
from exchange.exporting.answers import ANNOTATOR
from exchange.exporting.scope import Scope, Sheet
from moderation.reading import NO_VERDICT, VERDICT, verdicts
from projects.questions import Answer, Question
from surveys.backgrounds import column_names, read_backgrounds
from tabular import Field

OWN = (
    Field("status", about="active, paused, removed, screened_out, failed_checks or withdrawn."),
    Field("answers", "integer", "The items that they answered, without checks and training."),
    Field("excluded_answers", "integer", "Those of them that a moderator has left out of the results."),
    Field("seconds", "number", "Their time on items of every kind."),
    Field("joined", "time", "When they consented or were imported, in UTC."),
    Field("finished", "time", "When they reached the end, in UTC."),
)


def annotators(scope: Scope) -> Sheet:
    project = scope.project
    backgrounds = read_backgrounds(project) if scope.survey_answers else {}
    asked = {question.name: question for question in project.study.survey_questions if question.measures()}
    unasked = {question.name for question in project.study.survey_questions} - asked.keys()
    names = column_names(project.study, backgrounds.values()) if scope.survey_answers else []
    names = [name for name in names if name not in unasked]
    fields = [ANNOTATOR, *VERDICT, *STANDING, *OWN]

    def rows() -> Iterator[Sequence[Any]]:
        standing = standings(scope.fit) if scope.fit else {}
        verdict = verdicts(project)
        left_out = (
            project.answers.data().filter(excluded=True).values_list("enrolment_id").annotate(n=Count("*"))
        )
        excluded = dict(left_out)
        columns = ("respondent_id", "status", "answered", "seconds", "created_at", "finished_at")
        for page in scope.pages(project.enrolments.all(), *columns):
            for pk, respondent, status, answered, seconds, joined, finished in page:
                own = status, answered, excluded.get(pk, 0), round(seconds, 1), joined, finished
                survey = _cells(backgrounds.get(respondent, {}), names)
                yield (
                    scope.annotator(pk),
                    *verdict.get(pk, NO_VERDICT),
                    *standing.get(pk, [None] * len(STANDING)),
                    *own,
                    *survey,
                )

    return Sheet([*fields, *_survey_fields(names, asked, {field.name for field in fields})], rows())


def _cells(answers: Answer, names: Sequence[str]) -> list[Any]:
    return [answers.get(name) for name in names]


def _survey_fields(names: Sequence[str], asked: Mapping[str, Question], taken: set[str]) -> Iterator[Field]:
    for name in names:
        about = f"Survey: {asked[name].title}" if name in asked else "Survey: an imported column."
        yield Field(f"survey.{name}" if name in taken else name, about=about)
