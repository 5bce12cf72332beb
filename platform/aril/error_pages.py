"""Django's own error views, in the visitor's language: annotators meet these pages too."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views import csrf, defaults

from assignment.pages.access import in_language

View = Callable[..., HttpResponse]


def translated(view: View) -> View:
    def respond(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        with in_language(request, None):
            return view(request, *args, **kwargs)

    return respond


bad_request = translated(defaults.bad_request)
forbidden = translated(defaults.permission_denied)
not_found = translated(defaults.page_not_found)
server_error = translated(defaults.server_error)
expired_form = translated(csrf.csrf_failure)
