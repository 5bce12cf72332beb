"""Withdrawing erases an id. Its keyed hash keeps an import from bringing the person back, and keeps
withdrawal from being a way round screening or moderation."""

from collections.abc import Iterable

from django.utils.crypto import salted_hmac

from projects.models import Project
from surveys.models import Barred


def _mark(project: Project, name: str) -> str:
    return salted_hmac("barred", f"{project.pk}:{name}", algorithm="sha256").hexdigest()


def name_of(external_id: str, user_id: int | None) -> str:
    """An account gets a new annotator id each time that it joins. No platform's id has a space."""
    return f"account {user_id}" if user_id else external_id


def bar(project: Project, name: str, *, may_rejoin: bool) -> None:
    fields = {"project": project, "may_rejoin": may_rejoin}
    Barred.objects.update_or_create(mark=_mark(project, name), defaults=fields)


def readmit(project: Project, name: str) -> bool:
    """For someone who is giving their consent. False if they withdrew and may not join again."""
    marked = Barred.objects.filter(mark=_mark(project, name))
    if (found := marked.first()) and found.may_rejoin:
        marked.delete()
    return found is None or found.may_rejoin


def withdrawn_among(project: Project, external_ids: Iterable[str]) -> set[str]:
    """The ids that an import must leave out."""
    marks = set(Barred.objects.filter(project=project).values_list("mark", flat=True))
    return {name for name in external_ids if _mark(project, name) in marks} if marks else set()
