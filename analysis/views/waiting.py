from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from analysis.models import Analysis
from projects.access import StaffRequest


def polled(request: StaffRequest, analysis: Analysis | None) -> HttpResponse | None:
    """The reply to a page that is waiting for its analysis: nothing yet, or an order to reload."""
    if not request.headers.get("HX-Request"):
        return None
    return (
        HttpResponse(status=204) if analysis and analysis.status == "running" else HttpResponseClientRefresh()
    )


def page(request: StaffRequest, name: str, **context: Any) -> HttpResponse:
    return render(request, f"analysis/{name}.html", {"project": request.project, **context})
