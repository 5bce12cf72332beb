from django.urls import include, path

from studio.pages import data, editing, history, home, lifecycle, team, tokens, trial, upload

app_name = "studio"

of_project = [
    path("data/items/", data.items, name="items"),
    path("data/items/<int:id>/", data.item, name="item"),
    path("data/answers/", data.answers, name="answers"),
    path("data/jobs/", data.jobs, name="jobs"),
    path("settings/", lifecycle.settings, name="settings"),
    path("settings/items/", upload.upload, name="upload"),
    path("settings/items/<int:id>/", upload.columns, name="columns"),
    *(path(f"settings/{part}/", editing.edit, {"part": part}, name=part) for part in editing.EDITORS),
    path("settings/try/", trial.trial, name="trial"),
    path("settings/history/", history.history, name="history"),
    path("settings/history/<int:version>/", history.history, name="version"),
    path("settings/history/<int:version>.yaml", history.download, name="download"),
    path("settings/team/", team.team, name="team"),
    path("settings/clone/", lifecycle.clone, name="clone"),
    path("settings/delete/", lifecycle.delete, name="delete"),
    path("settings/restore/", lifecycle.restore, name="restore"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("accounts/tokens/", tokens.tokens, name="tokens"),
    path("new-study/", lifecycle.new, name="new"),
    path("projects/<slug:slug>/", include(of_project)),
]
