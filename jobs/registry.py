"""The work that apps declare in their `tasks.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING

from django.utils.module_loading import autodiscover_modules

if TYPE_CHECKING:
    from jobs.running import Run

Work = Callable[["Run"], object]
Routine = Callable[[], object]


@dataclass(frozen=True)
class Task:
    work: Work
    title: str
    refusals: tuple[type[Exception], ...]


TASKS: dict[str, Task] = {}
CHORES: dict[str, tuple[Routine, timedelta]] = {}


def task(kind: str, *, title: str, refusals: tuple[type[Exception], ...] = ()) -> Callable[[Work], Work]:
    """Declare a kind of job. It may run again after a crash, and what it returns must suit JSON.

    `refusals` are errors whose messages are written for users. Only theirs are stored.
    """

    def register(work: Work) -> Work:
        TASKS[kind] = Task(work, title, refusals)
        return work

    return register


def periodic(*, seconds: float) -> Callable[[Routine], Routine]:
    """Declare a quick routine that one worker runs this often. Long work belongs in a job that it queues."""

    def register(routine: Routine) -> Routine:
        CHORES[f"{routine.__module__}.{routine.__name__}"] = (routine, timedelta(seconds=seconds))
        return routine

    return register


@cache
def discover() -> None:
    autodiscover_modules("tasks")
