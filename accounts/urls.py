from django.urls import include, path

from accounts.pages import arrival

urlpatterns = [
    path("accounts/", include("accounts.pages.signin")),
    path("accounts/first/<str:key>/", arrival.first_account, name="first_admin"),
    path("accounts/invitation/<str:secret>/", arrival.invitation, name="invitation"),
    path("api/", include("accounts.rest.routes")),
]
