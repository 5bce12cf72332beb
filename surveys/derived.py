"""What is stored beside people's answers: their group for assignment, and their places in quotas."""

from collections import defaultdict

from django.db import transaction

from projects.definition.phases import Phase
from projects.models import Project
from projects.questions import Answer
from surveys import state
from surveys.dividing import depends_on_everyone, divider
from surveys.models import Place, Respondent, SurveyState
from surveys.quotas import Quotas
from surveys.reading import read_backgrounds

CHUNK = 5000


def lock_current(project: Project) -> SurveyState:
    """Lock the survey, with groups and places as the newest definition has them."""
    locked = state.lock(project)
    if locked.digest != project.digest:
        project.refresh_from_db(fields=["digest", "version"])
        if locked.digest != project.digest:
            rebuild(project, locked)
    return locked


@transaction.atomic
def apply_definition(project: Project) -> None:
    """Call after a definition has changed. The worker also does so, within seconds."""
    lock_current(project)


def rebuild(project: Project, locked: SurveyState) -> None:
    backgrounds, quotas = read_backgrounds(project), Quotas(project.study)
    _regroup_all(project, backgrounds)
    present = project.respondents.filter(resume_stage="").values_list("pk", flat=True)
    places = [
        Place(project=project, respondent_id=pk, quota=key)
        for pk in present
        for key in quotas.needed(backgrounds.get(pk, {}))
    ]
    Place.objects.filter(project=project).delete()
    Place.objects.bulk_create(places)
    locked.digest = project.digest
    locked.save()


def _regroup_all(project: Project, backgrounds: dict[int, Answer]) -> None:
    study, moved = project.study, defaultdict(list)
    group_by = study.nutmeg.group_by
    group_of = divider(study, group_by[0], backgrounds.values()) if group_by else None
    for pk, stored in project.respondents.values_list("pk", "group"):
        if (group := group_of(backgrounds.get(pk, {})) if group_of else "") != stored:
            moved[group].append(pk)
    for group, people in moved.items():
        for start in range(0, len(people), CHUNK):
            Respondent.objects.filter(pk__in=people[start : start + CHUNK]).update(group=group)


def regroup(project: Project, respondent_id: int, page: Phase, answers: Answer) -> None:
    """After one person has saved a page. Call with the survey locked."""
    study = project.study
    for name in study.nutmeg.group_by[:1]:
        if not depends_on_everyone(study, name):
            Respondent.objects.filter(pk=respondent_id).update(group=divider(study, name)(answers))
        elif any(page.form.question_for(source) for source in study.survey.sources_of(name)):
            _regroup_all(project, read_backgrounds(project))
