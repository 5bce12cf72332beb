from django.urls import include, path

from analysis.api import analyses, plans

endpoints = [
    path("power/", plans.Power.as_view(), name="power"),
    path("plans/", plans.Plans.as_view(), name="plans"),
    path("plans/<int:id>/", plans.OnePlan.as_view(), name="plan"),
    path("plans/<int:id>/apply/", plans.ApplyPlan.as_view(), name="apply_plan"),
    path("pilots/", analyses.Pilots.as_view(), name="pilots"),
    path("comparisons/", analyses.Comparisons.as_view(), name="comparisons"),
    path("diagnostics/", analyses.Diagnostics.as_view(), name="diagnostics"),
    path("reports/", analyses.Reports.as_view(), name="reports"),
    path("reports/<int:id>/html/", analyses.HtmlReport.as_view(), name="report_html"),
    path("reports/<int:id>/markdown/", analyses.MarkdownReport.as_view(), name="report_markdown"),
    path("analyses/", analyses.Analyses.as_view(), name="analyses"),
    path("analyses/<int:id>/", analyses.OneAnalysis.as_view(), name="analysis"),
]
urlpatterns = [path("projects/<slug:slug>/", include(endpoints))]
