"""A simulated crowd. It joins, consents and answers through the same functions as real people."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from django.db import transaction
from django.utils import timezone

from assignment.answering import save_answer
from assignment.consenting import join_with_consent
from assignment.flow import Stage, move_to
from assignment.identity import Visitor
from assignment.leases import NoItem, next_item
from assignment.locking import locked
from assignment.models import Enrolment
from projects.definition.assignment import OverlapSample
from projects.models import Item, Project
from projects.versions import update_definition
from surveys.backgrounds import store_backgrounds

MAINLAND, ISLANDS = "The mainland", "The islands"
# On the islands teasing is how friends talk, and cold formality is the insult. The mainland sees it reversed.
FINDS_RUDE = {MAINLAND: ("hostile", "teasing"), ISLANDS: ("hostile", "formal")}
SEED = 1
STUDY_LASTED = timedelta(days=6)


@dataclass(frozen=True)
class Person:
    home: str
    habit: str = "honest"

    def finds_rude(self, item: Item, random: Random) -> bool:
        if self.habit == "random":
            return random.random() < 0.5
        if self.habit == "constant":
            return False
        slips = random.random() < (0.02 if item.data["style"] in ("kind", "hostile") else 0.08)
        return (item.data["style"] in FINDS_RUDE[self.home]) != slips

    def seconds_on(self, item: Item, random: Random) -> float:
        reading = len(item.text) / 18 if self.habit == "honest" else 0
        return round((1.2 + reading) * random.lognormvariate(0, 0.3), 1)


CROWD = [
    *[Person(MAINLAND)] * 36,
    *[Person(ISLANDS)] * 11,
    *[Person(MAINLAND, "random")] * 3,
    Person(MAINLAND, "constant"),
]


def take_part(project: Project, name: str, person: Person, at: datetime, random: Random) -> None:
    visitor = Visitor(Enrolment.Origin.ANONYMOUS, name)
    enrolment = join_with_consent(project, visitor, {"consent": "I agree"}).enrolment
    background = {"home": person.home, "age": random.choice(["Under 35", "35 or over"])}
    store_backgrounds(project, {enrolment.respondent_id or 0: background})
    with locked(enrolment):
        enrolment.created_at = at
        while not isinstance(item := next_item(enrolment), NoItem):
            seconds = person.seconds_on(item, random)
            at += timedelta(seconds=seconds)
            tone = "Rude" if person.finds_rude(item, random) else "Fine"
            save_answer(enrolment, item, {"tone": tone}, seconds=seconds, answered_at=at)
        move_to(enrolment, Stage.DONE)
        enrolment.last_seen_at = enrolment.finished_at = at


def make_room_for_visitors(project: Project) -> None:
    """The crowd fills the study, so ask for more labels on a fifth of the items."""
    rules = project.study.assignment.model_copy(
        update={"overlap_sample": OverlapSample(share=0.2, labels=35)}
    )
    study = project.study.model_copy(update={"assignment": rules})
    update_definition(project, study, by=None, expected_version=project.version)


@transaction.atomic
def simulate(project: Project, seed: int = SEED) -> dict[str, Person]:
    random = Random(seed)
    people = {f"sim-{n:02}": person for n, person in enumerate(random.sample(CROWD, len(CROWD)), 1)}
    ages = sorted((random.uniform(0.01, 1) for _ in people), reverse=True)
    for (name, person), age in zip(people.items(), ages, strict=True):
        take_part(project, name, person, timezone.now() - age * STUDY_LASTED, random)
    make_room_for_visitors(project)
    return people
