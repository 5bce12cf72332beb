"""The links around every staff page. Each app lists its own in the TABS and PAGES of its `navigation.py`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import SimpleLazyObject

from accounts.discovery import modules_named
from accounts.models import User
from accounts.rules import Can

ORDER = (
    "Overview",
    "Items",
    "Groups",
    "Annotators",
    "Moderation",
    "Survey",
    "Analysis",
    "Data",
    "Recruit",
    "Settings",
)


@dataclass(frozen=True)
class Tab:
    """A page of a project. Those that share a label are the sections of one tab, which leads to the first."""

    label: str
    route: str
    needs: Can = Can.VIEW
    section: str = ""
    position: int = 50


@dataclass(frozen=True)
class Page:
    """A page of the site's own menu."""

    label: str
    route: str
    shown_to: Callable[[User], bool] = lambda user: True
    position: int = 50


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    current: bool = False


@cache
def declared(name: str) -> tuple[Any, ...]:
    entries = (entry for module in modules_named("navigation") for entry in getattr(module, name, ()))
    return tuple(sorted(entries, key=lambda entry: entry.position))


def nearest(urls: Sequence[str], path: str) -> str:
    """The address that the current page is at, or most closely under."""
    return max((url for url in urls if path.startswith(url)), key=len, default="")


def project_links(request: Any) -> tuple[list[Link], list[Link]]:
    allowed = [tab for tab in declared("TABS") if tab.needs in getattr(request, "permissions", ())]
    urls = {tab: reverse(tab.route, args=[request.project.slug]) for tab in allowed}
    here = nearest(list(urls.values()), request.path)
    tabs, sections = [], []
    for label in ORDER:
        if group := [Link(tab.section, url, url == here) for tab, url in urls.items() if tab.label == label]:
            tabs.append(Link(label, group[0].url, any(link.current for link in group)))
            if tabs[-1].current and len(group) > 1:
                sections = group
    return tabs, sections


def site_links(request: Any, name: str) -> list[Link]:
    if not request.user.is_authenticated:
        return []
    urls = {page.label: reverse(page.route) for page in declared(name) if page.shown_to(request.user)}
    # Every address is under the home page's, but only a project's pages belong to it.
    home = reverse(settings.LOGIN_REDIRECT_URL)
    here = nearest([url for url in urls.values() if url != home], request.path)
    if not here and (request.path == home or hasattr(request, "project")):
        here = home
    return [Link(label, url, url == here) for label, url in urls.items()]


def menus(request: HttpRequest) -> dict[str, Any]:
    """The context processor. Nothing is worked out until a template asks, so annotators pay nothing."""
    of_project = cache(lambda: project_links(request))
    return {
        "site_nav": SimpleLazyObject(lambda: site_links(request, "PAGES")),
        "account_nav": SimpleLazyObject(lambda: site_links(request, "ACCOUNT_PAGES")),
        "project_nav": lambda: of_project()[0],
        "section_nav": lambda: of_project()[1],
    }
