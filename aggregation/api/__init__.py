"""Progress, fits, results and adjudication in the REST API."""

from django.urls import include, path

from aggregation.api import decisions, fits, results

_of_project = [
    path("progress/", fits.Progress.as_view(), name="progress"),
    path("fits/", fits.Fits.as_view(), name="fits"),
    path("natures/", fits.Natures.as_view(), name="natures"),
    path("results/", results.Results.as_view(), name="results"),
    path("results/items/", results.Items.as_view(), name="item_results"),
    path("results/scores/", results.Scores.as_view(), name="scores"),
    path("results/annotators/", results.Standings.as_view(), name="standings"),
    path("decisions/", decisions.Decisions.as_view(), name="decisions"),
    path("decisions/<int:id>/", decisions.OneDecision.as_view(), name="decision"),
]
urlpatterns = [path("projects/<slug:slug>/", include(_of_project))]
