"""What load balancers and monitoring ask."""

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.rules import Audience, declare
from aril.database import needs_migrating


@declare(Audience.PUBLIC)
@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


@declare(Audience.PUBLIC)
@require_safe
@never_cache
def readiness(request: HttpRequest) -> HttpResponse:
    """The broker and the workers do not count, since annotators can work without them."""
    try:
        status = "not migrated" if needs_migrating() else "ok"
    except (DatabaseError, InterfaceError):
        status = "no database"
    return JsonResponse({"status": status}, status=200 if status == "ok" else 503)


@declare(Audience.PUBLIC)
@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    if not constant_time_compare(
        request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"
    ):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    from aril.operations.metrics import exposition

    return HttpResponse(exposition(), content_type="text/plain; version=0.0.4; charset=utf-8")


urlpatterns = [
    path("health/", health, name="health"),
    path("health/ready/", readiness, name="readiness"),
    path("metrics/", metrics, name="metrics"),
]
