from django.urls import include, path

from accounts.pages import arrival, institutions, profile

urlpatterns = [
    path("accounts/", profile.profile, name="profile"),
    path("accounts/", include("accounts.pages.signin")),
    path("accounts/first/<str:key>/", arrival.first_account, name="first_admin"),
    path("accounts/invitation/<str:secret>/", arrival.invitation, name="invitation"),
    path("site/", institutions.site, name="site"),
    path("institutions/", institutions.mine, name="institutions"),
    path("institutions/<slug:institution>/", institutions.members, name="members"),
    path("institutions/<slug:institution>/audit/", institutions.audit_log, name="audit_log"),
    path("api/", include("accounts.rest.routes")),
]
