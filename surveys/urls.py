from django.urls import path

from surveys.pages import consent, groupings, limits, questions

app_name = "surveys"

urlpatterns = [
    path("projects/<slug:slug>/survey/questions/", questions.questions, name="questions"),
    path("projects/<slug:slug>/survey/limits/", limits.limits, name="limits"),
    path("projects/<slug:slug>/survey/groups/", groupings.groupings, name="groupings"),
    path("projects/<slug:slug>/survey/groups/define/", groupings.define, name="define_grouping"),
    path("projects/<slug:slug>/survey/consent/", consent.consent, name="consent"),
]
