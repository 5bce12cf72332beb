from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from django.db.models import Count

from aggregation.wording import counted
from moderation.models import Case
from projects.models import Project
from projects.participation import Attention

if TYPE_CHECKING:
    from aggregation.fitting.running import Outcome


def fit_finished(project: Project, outcome: "Outcome") -> None:
    from moderation.evidence.review import review

    review(project, outcome)


def attention(projects: Iterable[Project]) -> Iterator[Attention]:
    queued = Case.objects.filter(project__in=projects, state=Case.State.QUEUED)
    for project_id, n in queued.values_list("project").annotate(n=Count("*")):
        yield Attention(project_id, f"{counted(n, 'annotator')} to review", "moderation:queue")
