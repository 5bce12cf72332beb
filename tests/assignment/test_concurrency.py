import os
import subprocess
import sys
from collections import Counter

import pytest
from django.db import connection

from tests.support.studies import enrol, label

pytestmark = pytest.mark.django_db(transaction=True)


def race(make_project, *flags, order):
    project = make_project(40, assignment={"labels_per_item": 3, "items_per_annotator": 18, "order": order})
    for _ in range(8):
        enrol(project)
    name, server = connection.settings_dict["NAME"], os.environ.get("DATABASE_URL")
    url = f"{server.rpartition('/')[0]}/{name}" if server else f"sqlite:///{name}"
    environment = os.environ | {"DATABASE_URL": url, "DJANGO_SETTINGS_MODULE": "aril.settings"}
    command = [sys.executable, "-m", "tests.assignment.race", *flags]
    return project, subprocess.run(command, env=environment, capture_output=True, text=True)


def most(project, column):
    return max(Counter(project.answers.values_list(column, flat=True)).values())


@pytest.mark.parametrize("order", ["fixed", "random", "least_annotated"])
def test_sixteen_processes_exceed_no_limit(make_project, order):
    project, done = race(make_project, order=order)
    assert done.returncode == 0, done.stderr
    assert most(project, "item") == 3
    assert most(project, "enrolment") <= 18
    assert not project.answers.exclude(state="counted").exists()
    # The last places can be on items that everyone with quota left has already labelled.
    while project.answers.count() < 120:
        assert label(enrol(project))
    assert Counter(project.demands.values_list("taken", flat=True)) == {3: 40}


def test_the_same_race_exceeds_the_overlap_without_the_guard(make_project):
    project, _ = race(make_project, "--unguarded", order="fixed")
    assert most(project, "item") > 3
