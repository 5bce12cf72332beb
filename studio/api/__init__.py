from django.urls import include, path

from studio.api import data, projects

of_project = [
    path("", projects.OneProject.as_view(), name="project"),
    path("status/", projects.Status.as_view(), name="status"),
    path("clone/", projects.Clone.as_view(), name="clone"),
    path("restore/", projects.Restore.as_view(), name="restore"),
    path("items/", data.Items.as_view(), name="items"),
    path("items/<int:id>/", data.OneItem.as_view(), name="item"),
    path("answers/", data.Answers.as_view(), name="answers"),
    path("answers/<int:id>/", data.OneAnswer.as_view(), name="answer"),
]

urlpatterns = [
    path("projects/", projects.Projects.as_view(), name="projects"),
    path("projects/<slug:slug>/", include(of_project)),
]
