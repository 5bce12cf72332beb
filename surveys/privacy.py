"""What erasure does to each model. Every app says so in its own `erasure.py`, as a test checks."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from django.db.models import Model
from django.utils.module_loading import autodiscover_modules

from projects.models import Project


class Fate(StrEnum):
    ERASED = "erased"  # Rows about the person, or made from their answers, are deleted.
    ANONYMISED = "anonymised"  # Rows stay, without whatever says who the person is.
    NOT_PERSONAL = "not personal"  # It holds nothing about an annotator.


@dataclass(frozen=True)
class Rule:
    fate: Fate
    why: str
    rewrite: bool


@dataclass(frozen=True)
class Erasure:
    """Either one person's withdrawal or, with no enrolment, the erasure of everyone's survey answers."""

    project: Project
    enrolment_id: int | None = None
    labels_removed: bool = False


Eraser = Callable[[Erasure], None]

RULES: dict[type[Model], Rule] = {}
ERASERS: list[Eraser] = []


def declare(fate: Fate, *models: type[Model], why: str, rewrite: bool = False) -> None:
    """`rewrite` is for small tables that hold answers or ids: their pages on disk are written afresh."""
    RULES.update(dict.fromkeys(models, Rule(fate, why, rewrite)))


def eraser(erase: Eraser) -> Eraser:
    """Run this in the transaction of every erasure, after the person's answers and labels are dealt with.

    It runs again once the project's jobs that were running have ended, so it must be safe to repeat.
    """
    ERASERS.append(erase)
    return erase


@cache
def discover() -> None:
    autodiscover_modules("erasure")
