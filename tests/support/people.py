"""Staff of every kind, and clients that act as them."""

from django.test import Client
from rest_framework.test import APIClient

from accounts.models import User
from accounts.rules import Can
from accounts.tokens import create_token

PASSWORD = "a-test-password"


def person(name, institution=None, role="member", *, project=None, as_=None, **fields):
    user = User.objects.create_user(f"{name}@example.org", PASSWORD, **fields)
    if institution:
        institution.memberships.create(user=user, role=role)
    if project:
        project.members.create(user=user, role=as_ or name)
    return user


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def with_token(user, scopes=tuple(Can), **options):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {create_token(user, 'test', scopes, **options)[1]}")
    return client
