"""Times every result and moderation page on a demo-sized project and on a large one, and the fit of each.

    python -m benchmarks.result_pages [--answers 1000000]

The crowds are simulated: a majority, a minority and some random clickers. Pages are timed inside one process,
as the median CPU time of several requests. With DATABASE_URL set, that database is used.
"""

import argparse
import os
import resource
import secrets
import statistics
import tempfile
import time
from datetime import timedelta

from aril.console import open_site

WORDS = "a comment of ordinary length, which takes a few seconds to read and to judge"


def build(owner, answers, per_item, people):
    from django.db import connection, transaction
    from django.db.models import F
    from django.utils import timezone

    from aggregation.storage import insert
    from assignment.models import Answer
    from assignment.queue import queue_new_items, recount_people
    from crowdstats.simulate import simulate_crowd
    from projects.models import Item
    from surveys.backgrounds import store_backgrounds
    from tests.support import crowds, studies

    items, keys = (
        answers // per_item,
        {"nutmeg": {"group_by": ["region"]}, "annotation_schemes": [crowds.TONE]},
    )
    institution, slug = owner.memberships.get().institution, f"s{secrets.token_hex(4)}"
    project = studies.make_project(
        institution=institution,
        by=owner,
        slug=slug,
        items=0,
        assignment={"labels_per_item": per_item},
        **keys,
    )
    shape = {"per_item": per_item, "classes": 3, "spammers": people // 15, "minority": people // 5}
    crowd = simulate_crowd(items, people, competence=(0.6, 0.9), divisive=0.3, **shape)
    enrolments, now = crowds.add_people(project, people), timezone.now()
    with transaction.atomic():
        texts = (("data", f"i{n}", f"Item {n} is {WORDS}.", {}, "") for n in range(items))
        insert(Item, ("kind", "external_id", "text", "data", "explanation"), texts, project_id=project.pk)
        pks = list(project.items.order_by("pk").values_list("pk", flat=True))
        columns = "item_id enrolment_id values answered_at seconds kind state excluded reason version".split()  # noqa: SIM905
        stamp, same = connection.ops.adapt_datetimefield_value, (6.0, "data", "counted", False, "", 1)
        rows = (
            (
                pks[i],
                enrolments[j].pk,
                {"tone": crowds.LABELS[k]},
                stamp(now - timedelta(seconds=answers - n)),
                *same,
            )
            for n, (i, j, k) in enumerate(zip(*(column.tolist() for column in crowd.columns), strict=True))
        )
        insert(Answer, columns, rows, project_id=project.pk)
    recount_people(person.pk for person in enrolments)
    project.enrolments.update(saves=F("answered"))
    queue_new_items(project)
    regions = zip(enrolments, crowd.minority.tolist(), strict=True)
    store_backgrounds(
        project, {one.respondent_id: {"region": "North" if few else "South"} for one, few in regions}
    )
    return project


def time_fit(project):
    from django.db import connection

    from aggregation.reading import fit_now

    writes = []

    def timing(execute, sql, *rest):
        began = time.perf_counter()
        outcome = execute(sql, *rest)
        if not sql.lstrip().startswith("SELECT"):
            writes.append(time.perf_counter() - began)
        return outcome

    fit_now(project)  # so that the timed one also has a fit to delete
    began = time.process_time()
    with connection.execute_wrapper(timing):
        fit = fit_now(project)
    print(
        f"Fit of {fit.answers:,} answers: {time.process_time() - began:.2f} s of CPU; writes take "
        f"{sum(writes):.2f} s, the longest {1000 * max(writes):.0f} ms; "
        f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB"
    )


def pages_of(project):
    base, result = f"/projects/{project.slug}/", project.tracker.fit.results.get()
    item, flagged = result.items.get(rank=0).item_id, project.cases.order_by("-strength").first().enrolment_id
    paths = [
        "",
        "results/items/",
        "results/items/?status=divided&sort=order",
        "results/items/?status=ambiguous&sort=certain",
        f"results/items/?after={result.summary['items'] // 2}",
        "results/items/?q=ordinary",
        "results/items/?q=nowhere",
        "results/items/?q=i77",
        "results/items/ITEM/",
        "results/questions/",
        "results/groups/",
        "results/adjudicate/",
        "results/fits/",
        "annotators/",
        "annotators/?verdict=dissenting",
        "annotators/?order=id",
        "annotators/PERSON/",
        "moderation/",
        "moderation/history/",
        "moderation/act/?kind=exclude&people=PERSON",
    ]
    api = [
        "progress/",
        "results/",
        "results/items/",
        "results/annotators/?limit=50",
        "moderation/cases/?limit=50",
    ]
    urls = {path or "(overview)": base + path for path in paths} | {
        f"api/{path}": f"/api{base}{path}" for path in api
    }
    return {
        name: url.replace("ITEM", str(item)).replace("PERSON", str(flagged)) for name, url in urls.items()
    }


def milliseconds(client, url, clock):
    times = []
    for _ in range(9):
        began = clock()
        assert client.get(url, headers={"host": "localhost"}).status_code == 200, url
        times.append(1000 * (clock() - began))
    return statistics.median(times[2:])


def measure(answers):
    from django.db import connection
    from django.test import Client

    from accounts.models import Institution, User

    name = secrets.token_hex(4)
    owner = User.objects.create_user(f"{name}@example.org", secrets.token_urlsafe())
    Institution.objects.create(slug=name, name=name).memberships.create(user=owner)
    client = Client()
    client.force_login(owner)
    # PostgreSQL works in another process, so there only the wall clock sees it all.
    clock, columns = time.process_time if connection.vendor == "sqlite" else time.perf_counter, []
    for shape in (2400, 16, 60), (answers, 5, max(60, answers // 400)):
        project = build(owner, *shape)
        time_fit(project)
        columns.append({name: milliseconds(client, url, clock) for name, url in pages_of(project).items()})
    print(f"{'page':48}{'demo ms':>9}{'large ms':>9}{'ratio':>7}")
    for (name, small), large in zip(columns[0].items(), columns[1].values(), strict=True):
        print(f"{name:48}{small:9.1f}{large:9.1f}{large / small:7.1f}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--answers", type=int, default=1_000_000)
    answers = parser.parse_args().answers
    with tempfile.TemporaryDirectory() as home:
        os.environ["ARIL_HOME"] = home
        open_site()
        measure(answers)


if __name__ == "__main__":
    main()
