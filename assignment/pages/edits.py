"""A form that was open while the study was edited. Rows are posted by position and scales by number, so
reading it with the new questions could store an answer that the person never gave."""

from collections.abc import Callable, Iterable

from django.http import QueryDict
from django.utils.translation import gettext

from projects.definition import Study
from projects.models import Project
from projects.models.projects import study_with_digest
from projects.questions import WHOLE_FORM, Question


def page_changed() -> dict[str, str]:
    return {WHOLE_FORM: gettext("This page changed while you were reading it. Please read it again.")}


def left_after_edits(
    project: Project, version: int, posted: QueryDict, questions_of: Callable[[Study], Iterable[Question]]
) -> QueryDict | None:
    """None if the questions are as that version showed them. Otherwise the entries that still hold."""
    if version == project.version:
        return None
    digest = project.definitions.filter(version=version).values_list("digest", flat=True).first()
    shown = (
        {question.field(): question for question in questions_of(study_with_digest(digest))} if digest else {}
    )
    asked = {question.field(): question for question in questions_of(project.study)}
    same = {name for name, question in asked.items() if shown.get(name) == question}
    if same == asked.keys():
        return None
    left = posted.copy()
    for name in posted:
        if name.startswith("q") and f"q.{name.partition('.')[2]}" not in same:
            del left[name]
    return left
