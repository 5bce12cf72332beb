from django.urls import path

from moderation.pages import acting, lists, replying

app_name = "moderation"

urlpatterns = [
    path("projects/<slug:slug>/annotators/", lists.annotators, name="annotators"),
    path("projects/<slug:slug>/annotators/<int:enrolment_id>/", lists.annotator, name="annotator"),
    path("projects/<slug:slug>/moderation/", lists.queue, name="queue"),
    path("projects/<slug:slug>/moderation/act/", acting.act, name="act"),
    path("projects/<slug:slug>/moderation/undo/", acting.undo, name="undo"),
    path("projects/<slug:slug>/moderation/history/", lists.history, name="history"),
    path("study/<slug:slug>/reply/", replying.reply, name="reply"),
]
