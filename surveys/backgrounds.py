"""Reading and storing people's survey answers. Callers that show them first call `access.use_answers`."""

from collections.abc import Iterable, Mapping

from django.db import transaction
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from accounts.errors import Refusal
from projects.definition import Study
from projects.definition.groupings import is_missing
from projects.models import Project
from projects.questions import Answer, Value
from projects.questions.values import is_blank
from surveys import batches, derived, state
from surveys.models import Response
from surveys.reading import answers_of, read_backgrounds

__all__ = ["PastErasureDate", "answers_of", "column_names", "read_backgrounds", "store_backgrounds"]

Part = Response.Part


class PastErasureDate(Refusal):
    pass


def column_names(study: Study, backgrounds: Iterable[Answer]) -> list[str]:
    """The study's questions in order, then the imported columns."""
    asked = [question.name for question in study.survey_questions]
    return asked + sorted({name for answers in backgrounds for name in answers} - set(asked))


@sensitive_variables()
@transaction.atomic
def store_backgrounds(project: Project, backgrounds: Mapping[int, Mapping[str, Value]]) -> int:
    """Add answers, by respondent id, and return how many people's changed. Safe to repeat.

    An answer that someone gave on the survey's own pages is never replaced. A blank changes nothing, and
    CONSENT_REVOKED or DATA_EXPIRED removes what an earlier import stored.
    """
    survey = project.study.survey
    if survey.erased_by(timezone.now().date()) and any(backgrounds.values()):
        raise PastErasureDate(
            f"This study promised to erase survey answers on {survey.erase_on}, so it takes no more."
        )
    locked = state.lock(project)
    ours = set(project.respondents.filter(erased=False).values_list("pk", flat=True))
    stored = {(row.respondent_id, row.part): row for row in Response.objects.filter(project=project)}
    changed: dict[tuple[int, str], Response] = {}
    for respondent, answers in backgrounds.items():
        for name, value in answers.items() if respondent in ours else ():
            key = respondent, project.study.part_of.get(name, Part.IMPORTED)
            if key in stored and stored[key].pages:
                if name in stored[key].answers:
                    continue
                key = respondent, Part.IMPORTED
            row = stored.get(key) or Response(project=project, respondent_id=respondent, part=key[1])
            if _apply(row.answers, name, value):
                changed[key] = stored[key] = row
    if not changed:
        return 0
    batches.take_back(project, changed.values())
    fresh = [
        Response(project=project, respondent_id=who, part=part, answers=row.answers, complete=True)
        for (who, part), row in changed.items()
    ]
    Response.objects.bulk_create(
        fresh,
        batch_size=500,
        update_conflicts=True,
        unique_fields=["respondent", "part"],
        update_fields=["answers", "complete", "batch"],
    )
    for part in {part for _, part in changed}:
        batches.release(project, part)
    locked.revision += 1
    derived.rebuild(project, locked)
    return len({who for who, _ in changed})


def _apply(answers: Answer, name: str, value: Value) -> bool:
    if is_blank(value) or answers.get(name) == value:
        return False
    if isinstance(value, str) and is_missing(value):
        return bool(value.strip()) and answers.pop(name, None) is not None
    answers[name] = value
    return True
