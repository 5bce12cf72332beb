from django.urls import path

from projects.api import jobs

urlpatterns = [
    path("projects/<slug:slug>/jobs/", jobs.Jobs.as_view(), name="jobs"),
    path("projects/<slug:slug>/jobs/<int:id>/", jobs.OneJob.as_view(), name="job"),
    path("projects/<slug:slug>/jobs/<int:id>/retry/", jobs.Retry.as_view(), name="job-retry"),
]
