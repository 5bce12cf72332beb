"""The REST API."""

API_APPS = ["rest_framework"]
