"""The steps and side pages of the Settings tab."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from projects.access import StaffRequest
from projects.menus import Link, nearest

STEPS = {
    "upload": "Items",
    "questions": "Questions",
    "guidelines": "Guidelines",
    "survey": "Consent and survey",
    "workload": "Workload",
    "settings": "Try and open",
}
BESIDE = {"yaml": "YAML", "history": "History", "team": "Team"}


def settings_page(
    request: StaffRequest, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    project = request.project
    labels = STEPS | BESIDE | ({} if project.status == "draft" else {"settings": "Status"})
    urls = {name: reverse(f"studio:{name}", args=[project.slug]) for name in labels}
    here = nearest(list(urls.values()), request.path)
    links = [Link(labels[name], url, url == here) for name, url in urls.items()]
    around = {"project": project, "steps": links[: len(STEPS)], "beside": links[len(STEPS) :]}
    return render(request, template, around | context, status=status)


def step_after(name: str) -> str:
    names = list(STEPS)
    return names[names.index(name) + 1] if name in names[:-1] else ""
