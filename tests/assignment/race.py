"""Annotators in processes of their own, two to a person as if in two tabs. Run by test_concurrency.py."""

import multiprocessing
import sys
import time
from contextlib import nullcontext
from types import SimpleNamespace

from aril.console import load_django

load_django()

from django.db import connection  # noqa: E402

from assignment import locking, picking, sql  # noqa: E402
from assignment.answering import save_answer  # noqa: E402
from assignment.leases import NoItem, next_item  # noqa: E402
from assignment.models import Enrolment  # noqa: E402


def remove_the_guard():
    """Look first and take afterwards, with no lock between."""

    def take_first(condition, params):
        if row := sql.first_row(picking.candidate(condition), params):
            time.sleep(0.005)
            sql.execute("UPDATE assignment_demand SET taken = taken + 1 WHERE item_id = %s", row)
        return row and (row[0], 0)

    picking.take_first = take_first
    sql.row_lock = lambda clause="": ""
    locking.transaction = SimpleNamespace(atomic=nullcontext)


def work(pk, start):
    person = Enrolment.objects.select_related("project").get(pk=pk)
    start.wait(60)
    deadline = time.monotonic() + 60
    item = next_item(person)
    while item is not NoItem.FINISHED and time.monotonic() < deadline:
        with locking.locked(person):
            if item is not NoItem.RESERVED:
                save_answer(person, item, {"tone": "kind"})
            item = next_item(person)
        time.sleep(0.001)


if __name__ == "__main__":
    if "--unguarded" in sys.argv:
        remove_the_guard()
    tabs = list(Enrolment.objects.values_list("pk", flat=True)) * 2
    connection.close()
    forking = multiprocessing.get_context("fork")
    start = forking.Barrier(len(tabs))
    processes = [forking.Process(target=work, args=(pk, start)) for pk in tabs]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    sys.exit(any(process.exitcode for process in processes))
