import os
import subprocess
import sys
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from tests.support.studies import enrol
from tests.surveys.studies import PHASES, Person

pytestmark = pytest.mark.django_db(transaction=True)


def race(make_project, *flags):
    """Ten people want three places, one of which a dropout holds."""
    project = make_project(phases=PHASES, survey={"quotas": [{"question": "language", "limit": 3}]})
    Person(project).agree().answer(language="Hindi")
    project.enrolments.update(last_seen_at=timezone.now() - timedelta(days=1))
    for _ in range(10):
        enrol(project, stage="prestudy")
    name, server = connection.settings_dict["NAME"], os.environ.get("DATABASE_URL")
    url = f"{server.rpartition('/')[0]}/{name}" if server else f"sqlite:///{name}"
    environment = os.environ | {"DATABASE_URL": url, "DJANGO_SETTINGS_MODULE": "aril.settings"}
    command = [sys.executable, "-m", "tests.surveys.race", *flags]
    return project, subprocess.run(command, env=environment, capture_output=True, text=True)


def test_a_quota_is_exact_when_everyone_answers_at_once(make_project):
    project, done = race(make_project)
    assert done.returncode == 0, done.stderr
    assert project.enrolments.filter(stage="annotation").count() == project.quota_places.count() == 3
    assert project.enrolments.filter(status="screened_out").count() == 7


def test_the_same_race_overfills_it_without_the_guard(make_project):
    project, _ = race(make_project, "--unguarded")
    assert project.quota_places.count() > 3
