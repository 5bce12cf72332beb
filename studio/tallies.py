"""Keeping each project's stored progress up to date."""

from typing import Any

from django.db.models import CharField, Count, F, Max, OuterRef, Q, QuerySet, Subquery, Sum, Value
from django.db.models.functions import Concat

from accounts.models import AuditEvent
from assignment.models import Enrolment
from assignment.progress import progress_of
from exchange.models import Import
from jobs.models import Job
from projects.models import Item, Project
from studio.models import Tally

# A project of up to this many items is counted in less time than a page takes to draw.
SMALL = 5000


def stale(projects: QuerySet[Project]) -> QuerySet[Project]:
    """Progress moves only with an audited action, a job, an import, a new item or a saved answer."""
    events = AuditEvent.objects.filter(project_slug=OuterRef("slug")).order_by("-pk").values("pk")
    items = Item.objects.filter(project=OuterRef("pk"), kind=Item.Kind.DATA).order_by("-pk").values("pk")
    jobs = Job.objects.filter(project=OuterRef("pk"), finished_at__isnull=False).order_by("-pk").values("pk")
    imports = (
        Import.objects.filter(project=OuterRef("pk"), state=Import.State.DONE).order_by("-pk").values("pk")
    )
    people = Enrolment.objects.filter(project=OuterRef("pk")).values("project")
    signs = (
        *(Subquery(latest[:1]) for latest in (events, jobs, imports, items)),
        Subquery(people.annotate(n=Sum(F("saves") + 1)).values("n")),
    )
    stamp = Concat(*(part for sign in signs for part in (sign, Value(":"))), output_field=CharField())
    stamped: Any = projects.annotate(stamp=stamp)
    changed: QuerySet[Project] = stamped.filter(Q(tally=None) | ~Q(tally__stamp=F("stamp")))
    return changed


def count_again(project: Any) -> Tally:
    """`project` comes from `stale`."""
    progress = progress_of(project)
    people = project.enrolments.aggregate(annotators=Count("*"), last_active_at=Max("last_seen_at"))
    tally = Tally(
        project=project,
        stamp=project.stamp,
        items=progress.items,
        labels=progress.labels,
        labels_wanted=progress.labels_wanted or None,
        **people,
    )
    fields = [field.name for field in Tally._meta.fields if not field.primary_key]
    Tally.objects.bulk_create([tally], update_conflicts=True, unique_fields=["project"], update_fields=fields)
    return tally


def freshen(shown: list[Project]) -> None:
    """Count one small project now, so that someone who comes back from it sees their change."""
    newest = stale(Project.objects.filter(pk__in=[project.pk for project in shown])).order_by("-pk").first()
    if newest and not newest.items.all()[SMALL:].exists():
        next(project for project in shown if project == newest).tally = count_again(newest)


def tally_of(project: Project) -> Tally:
    """Exact for a small project. A large one's may be as old as the worker's last round."""
    stored = Tally.objects.filter(project=project).first()
    if stored and stored.items > SMALL:
        return stored
    changed = stale(Project.objects.filter(pk=project.pk)).first()
    return count_again(changed) if changed else stored or Tally.objects.get(project=project)
