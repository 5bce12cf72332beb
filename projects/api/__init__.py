from django.urls import include, path

from projects.api import definitions, jobs, team, tokens

of_project = [
    path("definition/", definitions.Current.as_view(), name="definition"),
    path("versions/", definitions.Versions.as_view(), name="versions"),
    path("versions/<int:version>/", definitions.OneVersion.as_view(), name="version"),
    path("team/", team.Team.as_view(), name="team"),
    path("team/<int:id>/", team.TeamMember.as_view(), name="team-member"),
    path("team/invitations/", team.TeamInvitations.as_view(), name="team-invitations"),
    path("team/invitations/<int:id>/", team.TeamInvitation.as_view(), name="team-invitation"),
    path("jobs/", jobs.Jobs.as_view(), name="jobs"),
    path("jobs/<int:id>/", jobs.OneJob.as_view(), name="job"),
    path("jobs/<int:id>/retry/", jobs.Retry.as_view(), name="job-retry"),
]

urlpatterns = [
    path("tokens/", tokens.Tokens.as_view(), name="tokens"),
    path("tokens/<int:id>/", tokens.OneToken.as_view(), name="token"),
    path("check/", definitions.Check.as_view(), name="check"),
    path("projects/<slug:slug>/", include(of_project)),
]
