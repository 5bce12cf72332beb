"""The pages of this app. Each module lists its own routes in `urlpatterns`."""
