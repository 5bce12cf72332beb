import gc
import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from aril.operations.safety import refuse_unsafe_settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "aril.settings")
refuse_unsafe_settings()
_site = get_wsgi_application()
_prefix = f"{settings.SITE_PREFIX}/"


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    # Some proxies take the prefix off, and probes need not know it.
    if not f"{environ['PATH_INFO']}/".startswith(_prefix):
        environ["PATH_INFO"] = _prefix + environ["PATH_INFO"].removeprefix("/")
    return _site(environ, start_response)


# Load every view now, not during the first request, and spare the collector from rescanning them.
get_resolver().reverse_dict  # noqa: B018
gc.freeze()
