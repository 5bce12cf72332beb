from django.urls import include, path

from accounts.api import institutions, invitations

of_institution = [
    path("", institutions.OneInstitution.as_view(), name="institution"),
    path("members/", institutions.Members.as_view(), name="members"),
    path("members/<int:id>/", institutions.OneMember.as_view(), name="member"),
    path("invitations/", invitations.Invitations.as_view(), name="invitations"),
    path("invitations/<int:id>/", invitations.OneInvitation.as_view(), name="invitation"),
    path("audit/", institutions.AuditLog.as_view(), name="audit"),
]

urlpatterns = [
    path("me/", institutions.Me.as_view(), name="me"),
    path("institutions/", institutions.Institutions.as_view(), name="institutions"),
    path("institutions/<slug:institution>/", include(of_institution)),
]
