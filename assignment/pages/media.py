"""A project's media, for its annotators and its staff. To anyone else it does not exist."""

from django.http import Http404, HttpRequest, HttpResponseBase
from django.urls import path
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.rules import Audience, declare
from assignment.identity import annotator_of
from projects.access import permissions_of
from projects.definition.media import content_type
from projects.media import name_in, open_media
from projects.media.ranges import seekable_response
from projects.models import Project


@declare(Audience.ANNOTATOR)
@require_safe
def media(request: HttpRequest, slug: str, token: str) -> HttpResponseBase:
    project = _project_of(request, slug)
    name = name_in(token, project)
    if not name or (file := open_media(project, name)) is None:
        raise Http404
    response = seekable_response(request, file, str(content_type(name)))
    response["Cache-Control"] = "private, max-age=600"
    # An SVG opened by itself is a document, and could otherwise run scripts as this site.
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'; sandbox"
    return response


def _project_of(request: HttpRequest, slug: str) -> Project:
    if annotator := annotator_of(request, slug):
        return annotator.enrolment.project
    project = Project.objects.filter(slug=slug).first()
    if project and isinstance(request.user, User) and permissions_of(request.user, project):
        return project
    raise Http404


urlpatterns = [path("study/<slug:slug>/media/<slug:token>", media, name="media")]
