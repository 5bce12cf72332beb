"""What each person sees first: the projects that they work on, and the studies that they take part in."""

from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.institutions import starts_projects_in
from accounts.models import User
from accounts.rules import Audience, Can, declare
from assignment.identity import annotator_of, cookie_name
from projects.access import deleted_projects_of, granted, projects_of
from projects.lifecycle import GRACE
from projects.models import Project, ProjectMember
from projects.participation import take_part
from studio.tallies import freshen

Status = Project.Status

PROJECTS_A_PAGE = 12
MOST_NOTICES = 8
MOST_COOKIES = 20
VIEWS = {
    "": ("Current", ~Q(status=Status.ARCHIVED)),
    "open": ("Open", Q(status=Status.OPEN)),
    "draft": ("Drafts", Q(status=Status.DRAFT)),
    "archived": ("Archived", Q(status=Status.ARCHIVED, deleted_at=None)),
    "deleted": ("Deleted", Q()),
}


def studies_of(request: HttpRequest) -> list[dict[str, Any]]:
    """Those that this browser has joined, and those whose annotator the signed-in person is."""
    prefix = cookie_name("")
    slugs = [name.removeprefix(prefix) for name in request.COOKIES if name.startswith(prefix)]
    found = (annotator_of(request, slug) for slug in slugs[:MOST_COOKIES])
    joined = {annotator.enrolment.project: annotator.enrolment for annotator in found if annotator}
    studies: dict[Project, Any] = dict(joined)
    if isinstance(user := request.user, User):
        as_annotator = Q(members__user=user, members__role=ProjectMember.Role.ANNOTATOR)
        if invited := list(Project.objects.filter(as_annotator).exclude(status=Status.DRAFT)):
            begun = {enrolment.project_id: enrolment for enrolment in user.enrolments.all()}
            studies = {project: begun.get(project.pk) for project in invited} | studies
    current = (project for project in studies if project.status != Status.ARCHIVED)
    return [{"project": project, "enrolment": studies[project]} for project in current]


def notices_for(user: User) -> list[dict[str, Any]]:
    running = projects_of(user).exclude(status=Status.ARCHIVED).only("slug", "name", "status", "digest")
    mine = {project.pk: project for project in running if Can.MODERATE in granted(project)}
    found = take_part("attention", list(mine.values()))
    return [
        {"project": mine[each.project_id], "text": each.text, "route": each.route}
        for each in sorted(found, key=lambda each: -each.project_id)
    ]


@declare(Audience.PUBLIC)
@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    context: dict[str, Any] = {"studies": studies_of(request)}
    if not isinstance(user := request.user, User):
        return (
            render(request, "studio/home.html", context)
            if context["studies"]
            else redirect_to_login(request.path)
        )
    show = request.GET.get("show", "") if request.GET.get("show") in VIEWS else ""
    projects = deleted_projects_of(user) if show == "deleted" else projects_of(user)
    projects = projects.filter(VIEWS[show][1]).select_related("tally", "institution").order_by("-pk")
    if search := request.GET.get("q", "").replace("\0", "").strip():
        projects = projects.filter(Q(name__icontains=search) | Q(slug__icontains=search))
    page = Paginator(projects, PROJECTS_A_PAGE).get_page(request.GET.get("page"))
    shown = list(page)
    freshen(shown)
    notices = notices_for(user)
    listed = notices if "attention" in request.GET else notices[:MOST_NOTICES]
    context |= {
        "page": page,
        "rows": [(project, address_of(project)) for project in shown],
        "several_institutions": len({project.institution_id for project in shown}) > 1,
        "views": [
            {"label": label, "url": f"?show={key}", "current": key == show}
            for key, (label, _) in VIEWS.items()
        ],
        "show": show,
        "search": search,
        "is_staff": bool(shown) or projects_of(user).exists(),
        "may_create": starts_projects_in(user).exists(),
        "notices": listed,
        "more_notices": len(notices) - len(listed),
        "grace": GRACE.days,
    }
    return render(request, "studio/home.html", context)


def address_of(project: Project) -> str:
    being_set_up = project.status == Status.DRAFT and Can.MANAGE in granted(project)
    has_labels = hasattr(project, "tally") and project.tally.labels
    return (
        reverse("studio:settings", args=[project.slug])
        if being_set_up and not has_labels
        else project.get_absolute_url()
    )
