"""Why someone is flagged, in words that could be shown to them."""

from typing import NotRequired, TypedDict

TITLES = {
    "random": "Labels unrelated to the items",
    "constant": "One answer throughout",
    "contrary": "The opposite of everyone else",
    "fast": "Too fast for the text",
    "attention": "Failed attention checks",
    "gold": "Low accuracy on gold items",
    "drop": "A drop in quality over time",
    "copied": "Answers identical to another account's",
}
# These three are one piece of evidence, which may change its name as labels come in.
SPAM = ("random", "constant", "contrary")
# Rows of evidence share a scale of log odds, on which more than this adds nothing that a person can use.
MOST_EVIDENCE = 1000.0


class Reason(TypedDict):
    code: str
    title: str
    text: str
    evidence: float
    # Whether it is enough for a flag. Otherwise it is a remark.
    flags: bool
    # For a drop: when it began.
    since: NotRequired[str]


def reason(code: str, text: str, evidence: float, *, flags: bool = True) -> Reason:
    evidence = round(min(float(evidence), MOST_EVIDENCE), 1)
    return Reason(code=code, title=TITLES[code], text=text, evidence=evidence, flags=bool(flags))


def family(code: str) -> str:
    return "spam" if code in SPAM else code
