from django.urls import include, path

from analysis.views import comparisons, diagnostics, planner, plans, reports

app_name = "analysis"
pages = [
    path("planner/", planner.planner, name="planner"),
    path("planner/pilots/", planner.pilots, name="pilots"),
    path("planner/pilots/<int:id>/", planner.pilot, name="pilot"),
    path("plans/", plans.plans, name="plans"),
    path("plans/<int:id>/", plans.plan, name="plan"),
    path("plans/<int:id>/run/", plans.run_planned, name="run_planned"),
    path("comparisons/", comparisons.comparisons, name="comparisons"),
    path("comparisons/<int:id>/", comparisons.comparison, name="comparison"),
    path("diagnostics/", diagnostics.diagnostics, name="latest_diagnostics"),
    path("report/", reports.latest, name="latest_report"),
    path("report/<int:id>/html/", reports.download, {"form": "html"}, name="report_html"),
    path("report/<int:id>/markdown/", reports.download, {"form": "markdown"}, name="report_markdown"),
]
urlpatterns = [path("projects/<slug:slug>/analysis/", include(pages))]
