"""Times every staff page and API list on the demo, then on a large project among many.

    python benchmarks/staff_pages.py --answers 1000000 --projects 200

The routes come from the URLconf. Each figure is the median of five requests through all the middleware,
as an institution's admin who owns the project. The data are simulated. With DATABASE_URL set, that (empty)
database is used in place of a new SQLite file.
"""

import argparse
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from aril.console import open_site

LABELS_AN_ITEM, ITEMS_A_PERSON = 5, 500
SEARCHES = (
    "/projects/{slug}/data/items/?q=nowhere",
    "/projects/{slug}/data/answers/?value=Rude",
    "/projects/{slug}/data/answers/?annotator=sim-01",
    "/projects/{slug}/data/answers/?state=reported",
)


def large_project(demo, answers):
    from aggregation.reading import fit_now
    from assignment.models import Answer, Enrolment
    from assignment.queue import queue_new_items, recount_people
    from exchange.bulk import as_json, batched, insert
    from projects.models import Item, Project
    from projects.versions import create_project
    from surveys.backgrounds import store_backgrounds
    from surveys.models import Respondent

    rules = demo.study.assignment.model_copy(update={"labels_per_item": 6, "items_per_annotator": None})
    study = demo.study.model_copy(update={"assignment": rules})
    project, draw = (
        create_project(study, institution=demo.institution, slug="large", by=None),
        random.Random(1),
    )
    rows = (
        (f"m{n}", f"Message {n}.", as_json({"text": f"Message {n}."}))
        for n in range(answers // LABELS_AN_ITEM)
    )
    items = [
        pk
        for batch in batched(rows)
        for pk in insert(Item, ("external_id", "text", "data"), batch, project_id=project.pk)
    ]
    count = max(answers // ITEMS_A_PERSON, LABELS_AN_ITEM)
    respondents = Respondent.objects.bulk_create(Respondent(project=project) for _ in range(count))
    people = Enrolment.objects.bulk_create(
        Enrolment(project=project, external_id=f"sim-{n:02}", respondent=each, stage="annotation", saves=1)
        for n, each in enumerate(respondents)
    )
    homes = ("The mainland", "The islands")
    store_backgrounds(project, {each.pk: {"home": draw.choice(homes)} for each in respondents})
    tones = [as_json({"tone": tone}) for tone in ("Fine", "Rude")]
    given = (
        (item, person.pk, tones[(item + (draw.random() < 0.2)) % 2])
        for item in items
        for person in draw.sample(people, LABELS_AN_ITEM)
    )
    for batch in batched(given):
        insert(Answer, ("item_id", "enrolment_id", "values"), batch, project_id=project.pk, seconds=5.0)
    queue_new_items(project)
    recount_people(person.pk for person in people)
    Project.objects.filter(pk=project.pk).update(status="open")
    fit_now(project)
    return project


def small_projects(demo, count):
    from assignment.queue import queue_new_items
    from projects.models import Item, Project
    from projects.versions import create_project

    for number in range(count):
        study = demo.study.model_copy(update={"annotation_task_name": f"Study {number}"})
        project = create_project(study, institution=demo.institution, slug=f"study-{number}", by=None)
        Item.objects.bulk_create(Item(project=project, external_id=str(n), text="Hello.") for n in range(20))
        queue_new_items(project)
        Project.objects.filter(pk=project.pk).update(status="open")


def addresses():
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from tests.support.routes import NOT_OFFERED, routes

    for route in routes():
        is_staff = route.rule("GET") not in (NOT_OFFERED, "annotator", "public") or not route.template
        is_file = route.template.endswith((".csv", ".yaml", ".zip"))
        if is_staff and not is_file and set(route.parts) <= {"slug", "institution"}:
            yield route.url("{slug}", "demo")
    yield from SEARCHES


def timed(client, project):
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from studio.tallies import count_again, stale

    for each in stale(project.institution.projects.all()):
        count_again(each)
    found = {}
    for address in addresses():
        url, times = address.format(slug=project.slug), []
        if client.get(url).status_code != 200:
            continue
        with CaptureQueriesContext(connection) as queries:
            client.get(url)
        count = len(queries)
        for _ in range(5):
            start = CLOCK()
            client.get(url)
            times.append(1000 * (CLOCK() - start))
        found[address] = statistics.median(times), count
    return found


# SQLite works inside this process, so processor time covers it and is steady on a busy machine.
CLOCK = time.perf_counter if os.environ.get("DATABASE_URL") else time.process_time


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--answers", type=int, default=1_000_000)
    parser.add_argument("--projects", type=int, default=200)
    options = parser.parse_args()
    open_site()
    from django.test import Client

    from accounts.models import User
    from aril.demo.setup import EMAIL, demo_project, new_password

    demo, client = demo_project(), Client(HTTP_HOST="localhost")
    new_password(demo)
    client.force_login(User.objects.get(email=EMAIL))
    before = timed(client, demo)
    small_projects(demo, options.projects - 2)
    after = timed(client, large_project(demo, options.answers))
    print(f"{'Address':<58}{'Demo ms':>9}{'Large ms':>10}{'Ratio':>7}  Queries")
    for address in sorted(before.keys() & after.keys(), key=lambda key: -after[key][0] / before[key][0]):
        (small, few), (large, many) = before[address], after[address]
        print(f"{address:<58}{small:>9.1f}{large:>10.1f}{large / small:>7.1f}  {few}, {many}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"ARIL_HOME": home, "ARIL_API_RATE": "1000000"}
        main()
