"""What is stored beside people's answers: their group for assignment, and their places in quotas."""

from collections import defaultdict

from django.db import transaction

from projects.models import Project
from projects.questions import Answer
from surveys import state
from surveys.dividing import divider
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
    study, backgrounds = project.study, read_backgrounds(project)
    group_by = study.nutmeg.group_by
    group_of = divider(study, group_by[0], backgrounds.values()) if group_by else None
    quotas, moved, places = Quotas(study), defaultdict(list), []
    for pk, stored, away in project.respondents.values_list("pk", "group", "resume_stage"):
        answers = backgrounds.get(pk, {})
        if (group := group_of(answers) if group_of else "") != stored:
            moved[group].append(pk)
        if not away:
            places += [Place(project=project, respondent_id=pk, quota=key) for key in quotas.needed(answers)]
    for group, people in moved.items():
        for start in range(0, len(people), CHUNK):
            Respondent.objects.filter(pk__in=people[start : start + CHUNK]).update(group=group)
    Place.objects.filter(project=project).delete()
    Place.objects.bulk_create(places)
    locked.digest = project.digest
    locked.save()


def regroup(project: Project, respondent_id: int, answers: Answer) -> None:
    study = project.study
    # A group that comes from imported columns alone is left as the import set it.
    for name in study.nutmeg.group_by[:1]:
        if any(
            source.partition(".")[0] in study.part_of or source in study.part_of
            for source in study.survey.sources_of(name)
        ):
            Respondent.objects.filter(pk=respondent_id).update(group=divider(study, name)(answers))
