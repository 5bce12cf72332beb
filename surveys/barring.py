"""Withdrawing erases an id. This keeps it from being a way round screening or moderation."""

from django.utils.crypto import salted_hmac

from projects.models import Project
from surveys.models import Barred


def _mark(project: Project, external_id: str) -> str:
    return salted_hmac("barred", f"{project.pk}:{external_id}", algorithm="sha256").hexdigest()


def bar(project: Project, external_id: str) -> None:
    Barred.objects.get_or_create(mark=_mark(project, external_id), project=project)


def is_barred(project: Project, external_id: str) -> bool:
    return Barred.objects.filter(mark=_mark(project, external_id)).exists()
