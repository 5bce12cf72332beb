import pytest
from django.test import Client

from accounts.models import User
from tests.support.ratings import FLUENCY, outputs


@pytest.fixture
def rated(make_project):
    """Two systems' outputs for thirty inputs, with no answer yet."""
    return make_project(items=outputs(), annotation_schemes=[FLUENCY])


@pytest.fixture
def member(institution):
    """member(project, role): a client signed in with that role."""

    def add(project, role):
        user = User.objects.create_user(f"{role}@example.org")
        institution.memberships.create(user=user)
        project.members.create(user=user, role=role)
        client = Client()
        client.force_login(user)
        return client

    return add
