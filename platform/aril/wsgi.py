import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "aril.settings")
application = get_wsgi_application()

# Load every view now, not during the first request, and spare the collector from rescanning them.
get_resolver().reverse_dict  # noqa: B018
gc.freeze()
