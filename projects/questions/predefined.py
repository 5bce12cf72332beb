"""The built-in lists of `use_predefined_labels`. Countries and languages come from the Unicode CLDR."""

from functools import cache
from typing import Literal

from projects.questions.labels import Label

Predefined = Literal["country", "language", "ethnicity", "religion"]

_NOT_COUNTRIES = {"EU", "EZ", "UN", "QO", "XA", "XB", "ZZ"}
_LISTS = {
    "ethnicity": (
        "Black or of African descent",
        "Central Asian",
        "East Asian",
        "Hispanic or Latin American",
        "Indigenous",
        "Middle Eastern or North African",
        "Pacific Islander",
        "South Asian",
        "Southeast Asian",
        "White or of European descent",
        "More than one of these",
    ),
    "religion": (
        "No religion",
        "Buddhist",
        "Christian",
        "Hindu",
        "Jewish",
        "Muslim",
        "Sikh",
        "A folk religion",
    ),
}


@cache
def predefined_labels(kind: Predefined) -> tuple[Label, ...]:
    from babel import Locale

    english = Locale("en")
    if kind == "country":
        codes = [code for code in english.territories if str(code).isalpha() and code not in _NOT_COUNTRIES]
        names = sorted(english.territories[code] for code in codes)
    elif kind == "language":
        names = sorted(
            {name for code, name in english.languages.items() if len(code) == 2 or code in ("fil", "yue")}
        )
    else:
        names = list(_LISTS[kind])
    return tuple(Label(name=name) for name in (*names, "Other", "Prefer not to say"))
