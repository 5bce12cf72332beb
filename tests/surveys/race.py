"""People in processes of their own, who all send the survey at once. Run by test_quota_races.py."""

import multiprocessing
import sys
import time
from contextlib import nullcontext
from types import SimpleNamespace

from aril.console import load_django

load_django()

from django.db import connection  # noqa: E402

from assignment import locking, sql, surveying  # noqa: E402
from assignment.models import Enrolment  # noqa: E402
from surveys.models import Place  # noqa: E402


def remove_the_guard():
    """Count the places, and take one a moment later, with no lock between."""
    take = Place.objects.bulk_create
    Place.objects.bulk_create = lambda rows: time.sleep(0.5) or take(rows)
    surveying.derived.lock_current = lambda project: None
    sql.row_lock = lambda clause="": ""
    locking.transaction = SimpleNamespace(atomic=nullcontext)


def answer(pk, start):
    person = Enrolment.objects.select_related("project").get(pk=pk)
    page = person.project.study.pages("prestudy")[0]
    start.wait(60)
    surveying.save_page(person, page, {"language": "Hindi"})


if __name__ == "__main__":
    if "--unguarded" in sys.argv:
        remove_the_guard()
    waiting = list(Enrolment.objects.filter(stage="prestudy").values_list("pk", flat=True))
    connection.close()
    forking = multiprocessing.get_context("fork")
    start = forking.Barrier(len(waiting))
    processes = [forking.Process(target=answer, args=(pk, start)) for pk in waiting]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    sys.exit(any(process.exitcode for process in processes))
