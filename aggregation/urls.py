from django.urls import include, path

from aggregation.pages import adjudicate, items, overview, questions

app_name = "aggregation"

results = [
    path("items/", items.items, name="items"),
    path("items/<int:item_id>/", items.item, name="item"),
    path("items/reported/", items.reports, name="reports"),
    path("questions/", questions.question, name="question"),
    path("groups/", questions.groups, name="groups"),
    path("adjudicate/", adjudicate.adjudicate, name="adjudicate"),
    path("fits/", questions.fits, name="fits"),
]
urlpatterns = [
    path("projects/<slug:slug>/", overview.overview, name="overview"),
    path("projects/<slug:slug>/results/", include(results)),
]
