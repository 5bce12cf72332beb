"""One person's state changes in one transaction at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy

from django.db import transaction

from assignment import sql
from assignment.models import Enrolment

FIELDS = [field.attname for field in Enrolment._meta.concrete_fields]


@contextmanager
def locked(enrolment: Enrolment) -> Iterator[Enrolment]:
    """Lock and refresh the enrolment, then save whichever of its fields the block has changed.

    Enrolments are always locked before items, which is what rules out deadlocks. Blocks may nest.
    """
    if getattr(enrolment, "_locked", False):
        yield enrolment
        return
    with transaction.atomic():
        stored = sql.load(Enrolment, enrolment.pk, sql.row_lock())
        before = {name: getattr(stored, name) for name in FIELDS}
        for name, value in before.items():
            setattr(enrolment, name, deepcopy(value) if isinstance(value, dict) else value)
        enrolment.__dict__["_locked"] = True
        try:
            yield enrolment
        finally:
            del enrolment.__dict__["_locked"]
        if changed := [name for name, value in before.items() if getattr(enrolment, name) != value]:
            sql.update(enrolment, changed)
