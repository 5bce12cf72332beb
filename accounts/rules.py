"""Every route says who it is for. A test walks the URLconf and holds each route to its word."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

V = TypeVar("V", bound=Callable[..., Any])


class Can(StrEnum):
    """What a person may do in a project. These are also the scopes of a token."""

    VIEW = "view"
    EXPORT = "export"
    MODERATE = "moderate"
    MANAGE = "manage"
    SEE_SURVEY_ANSWERS = "see_survey_answers"
    ADMINISTER = "administer"


class Audience(StrEnum):
    PUBLIC = "public"
    ANNOTATOR = "annotator"  # whoever holds a study's cookie or join link
    SIGNED_IN = "signed_in"
    INSTITUTION_ADMIN = "institution_admin"
    OPERATOR = "operator"


@dataclass(frozen=True)
class Rule:
    read: Audience | Can
    write: Audience | Can

    def for_method(self, method: str | None) -> Audience | Can:
        return self.read if method in ("GET", "HEAD", "OPTIONS") else self.write


def declare(audience: Audience | Can, *, post: Can | None = None) -> Callable[[V], V]:
    """Mark a view that does its own checking."""

    def mark(view: V) -> V:
        vars(view)["rule"] = Rule(audience, post or audience)
        return view

    return mark
