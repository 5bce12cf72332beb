from django.urls import include, path
from django.views.i18n import set_language

from accounts.rules import Audience, declare

urlpatterns = [
    path("", include("assignment.urls")),  # first, because annotators make nearly all requests
    path("language/", declare(Audience.PUBLIC)(set_language), name="set_language"),
    path("", include("accounts.urls")),
    path("", include("projects.urls")),
    path("", include("surveys.urls")),
    path("", include("aggregation.urls")),
    path("", include("moderation.urls")),
    path("", include("analysis.urls")),
    path("", include("exchange.urls")),
    path("", include("studio.urls")),
]
