"""What a check reports, and the change of design that goes with it."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self

Status = Literal["found", "quiet", "unchecked"]


@dataclass(frozen=True)
class Check:
    title: str
    remedy: str


CHECKS = {
    "acquiescence": Check(
        "Acquiescence",
        "Ask about the quality itself (from 'not fluent' to 'fluent') instead of agreement with a statement, "
        "or balance the wording and score the mean of each pair.",
    ),
    "central_tendency": Check(
        "Central tendency",
        "Label every point, show an example for each end, and offer a skip so that the middle does not mean "
        "'unsure'. An even number of points or best-worst scaling forces a choice.",
    ),
    "extremes": Check(
        "Extreme responding",
        "Label the inner points and calibrate with middling examples. "
        "If the judgement really is yes or no, ask it that way.",
    ),
    "ceiling": Check(
        "Ceiling or floor",
        "Make the crowded end harder to reach, or ask which of two outputs is better.",
    ),
    "unused_points": Check(
        "Unused points",
        "Shorten the scale, or describe the unused points and show an example of each in calibration.",
    ),
    "anchoring": Check(
        "Anchoring",
        "Start everyone on the same calibration items, spread over the whole scale, and randomise the order.",
    ),
    "drift": Check(
        "Drift",
        "Give each person fewer items, keep the order random, and mix in gold items as reminders.",
    ),
    "position": Check(
        "Position bias",
        "Randomise the sides, so that the bias adds noise and favours no system, and offer a tie.",
    ),
    "binning": Check(
        "Binning the slider",
        "Give the slider bins before counting agreement or fitting labels. Keep the raw values for means.",
    ),
}


@dataclass(frozen=True)
class Person:
    annotator: str
    size: float
    text: str


@dataclass(frozen=True)
class Finding:
    """`status` is about the question as a whole. `people` are those who show the bias by themselves."""

    check: str
    question: str
    status: Status
    text: str
    size: float | None = None
    people: tuple[Person, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()  # figures behind the text; the first row names the columns

    @property
    def title(self) -> str:
        return CHECKS[self.check].title

    @property
    def notable(self) -> bool:
        return self.status == "found" or bool(self.people)

    @property
    def remedy(self) -> str:
        return CHECKS[self.check].remedy if self.notable else ""

    def as_dict(self) -> dict[str, Any]:
        people = [asdict(person) for person in self.people]
        return asdict(self) | {"title": self.title, "remedy": self.remedy, "people": people}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        people = tuple(Person(**person) for person in stored["people"])
        plain = (stored[key] for key in ("check", "question", "status", "text", "size"))
        return replace(cls(*plain), people=people, table=tuple(map(tuple, stored["table"])))


def verdict(found: bool) -> Status:
    return "found" if found else "quiet"
