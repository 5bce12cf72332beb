"""The survey's pages, as one person sees them."""

from functools import lru_cache
from random import Random

from django.utils.translation import get_language, gettext

from projects.definition import Study
from projects.definition.groupings import PREFER_NOT
from projects.definition.library import translated
from projects.definition.phases import Phase
from projects.models import Project
from projects.models.projects import study_with_digest
from projects.questions import Answer, Form, Question
from projects.questions.base import Requirement
from projects.questions.choice import Choice


def is_asked(question: Question, answers: Answer) -> bool:
    return question.display_logic is None or question.display_logic.holds(answers)


def reads_other_pages(question: Question, page: Phase) -> bool:
    conditions = question.display_logic.show_when if question.display_logic else ()
    return any(condition.question not in page.form.by_name for condition in conditions)


def is_shown(page: Phase, earlier: Answer) -> bool:
    """A page is passed over when earlier answers rule out all its questions."""
    return not page.annotation_schemes or any(is_asked(q, earlier) for q in page.annotation_schemes)


def in_readers_language(question: Question) -> Question:
    question = translated(question, get_language())
    if not isinstance(question, Choice):
        return question
    way_out = {"text": gettext("Prefer not to say")}
    labels = [
        own.model_copy(update=way_out) if own.name == PREFER_NOT and not own.text else own
        for own in question.labels
    ]
    return question.model_copy(update={"labels": tuple(labels)})


def _prepared(question: Question, page: Phase, study: Study, *, blind: bool) -> Question:
    question = in_readers_language(question)
    if blind and reads_other_pages(question, page):
        return question.model_copy(update={"display_logic": None, "label_requirement": Requirement()})
    screens = any(
        rule.question == question.name and rule.operator != "empty" for rule in study.survey.screening
    )
    limited = any(question.name in study.survey.sources_of(quota.question) for quota in study.survey.quotas)
    if not question.required and (screens or (limited and isinstance(question, Choice))):
        return question.model_copy(update={"label_requirement": Requirement(required=True)})
    return question


@lru_cache(maxsize=1024)
def _form(digest: str, name: str, language: str, blind: bool) -> Form:
    study = study_with_digest(digest)
    page = next(page for page in study.phases if page.name == name)
    return Form([_prepared(question, page, study, blind=blind) for question in page.questions], survey=True)


def form_for(project: Project, page: Phase, *, seed: int, blind: bool = False) -> Form:
    """`blind` is for a browser that may not learn earlier answers, even from which questions appear.

    It is offered every question that depends on another page, as optional.
    """
    form = _form(project.digest, page.name, get_language(), blind)
    if not page.randomize_questions:
        return form
    questions = [form.by_name[question.name] for question in page.annotation_schemes]
    # Text to read, and questions that follow from another, keep their places.
    free = [n for n, question in enumerate(questions) if _stands_alone(question, page)]
    moved = dict(zip(free, Random(f"{seed}:{page.name}").sample(free, len(free)), strict=True))
    return Form([questions[moved.get(n, n)] for n in range(len(questions))], survey=True)


def _stands_alone(question: Question, page: Phase) -> bool:
    read = {c.question for q in page.annotation_schemes if q.display_logic for c in q.display_logic.show_when}
    return bool(question.measures()) and not question.display_logic and question.name not in read
