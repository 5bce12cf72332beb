"""What every endpoint of the REST API shares. Apps list theirs in the `urlpatterns` of their own `api`."""
