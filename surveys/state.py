"""Taking turns at a project's survey."""

from django.db.models import F

from projects.models import Project
from surveys.models import SurveyState


def lock(project: Project) -> SurveyState:
    """Call inside a transaction: after locking an enrolment, and before locking any item."""
    return SurveyState.objects.select_for_update().get_or_create(project=project)[0]


def count(project: Project, counter: str) -> None:
    if not SurveyState.objects.filter(project=project).update(**{counter: F(counter) + 1}):
        SurveyState.objects.get_or_create(project=project)
        count(project, counter)


def revision(project: Project) -> str:
    """A short text that changes whenever anyone's group may have."""
    changes = SurveyState.objects.filter(project=project).values_list("revision", flat=True).first()
    return f"{project.version}.{changes or 0}"
