"""Projects and annotators for tests, made by the product's own actions."""

from itertools import count

from django.http import HttpResponse
from django.test import Client

from assignment import joining
from assignment.answering import save_answer
from assignment.flow import Stage, move_to
from assignment.identity import Annotator, Visitor, remember_annotator
from assignment.leases import NoItem, next_item
from assignment.links import create_link
from assignment.locking import locked
from assignment.queue import queue_new_items
from projects.definition import parse_study
from projects.models import Item, Project
from projects.versions import create_project
from surveys.consent import digest_of

TONE = {
    "annotation_type": "radio",
    "name": "tone",
    "description": "What is its tone?",
    "labels": ["kind", "rude"],
}
DEFAULTS = {"annotation_task_name": "Tone", "annotation_schemes": [TONE], "completion_code": "DONE42"}

_people = count(1)


def add_items(project, items):
    """`items` is how many to make, or a list of dicts with `id` and `text`."""
    if isinstance(items, int):
        first = project.items.count() + 1
        items = [{"id": f"i{n}", "text": f"Item number {n}."} for n in range(first, first + items)]
    rows = (
        Item(project=project, external_id=item["id"], text=item.get("text", ""), data=item) for item in items
    )
    Item.objects.bulk_create(rows, batch_size=2000)
    queue_new_items(project)


def make_project(*, institution, by, slug, items=10, status=Project.Status.OPEN, **keys):
    project = create_project(parse_study(DEFAULTS | keys).study, institution=institution, slug=slug, by=by)
    add_items(project, items)
    create_link(project, by=by)
    project.status = status
    project.save()
    return project


def enrol(project, name=None, *, stage=Stage.ANNOTATION, address=""):
    """Someone who has consented and reached the stage."""
    visitor = Visitor(joining.Origin.PLATFORM, name or f"p{next(_people)}")
    enrolment = joining.enrol(project, visitor, address=address).enrolment
    with locked(enrolment):
        enrolment.consent_digest = digest_of(project.study)
        move_to(enrolment, stage)
    return enrolment


def label(enrolment, values=lambda item: {"tone": "kind"}, *, most=None):
    """Answer items until there are none, or `most` of them. Returns those items."""
    done = []
    while len(done) != most and not isinstance(item := next_item(enrolment), NoItem):
        save_answer(enrolment, item, values(item), seconds=4.0)
        done.append(item)
    return done


def client_of(enrolment, *, trusted=True):
    """A test client with this person's cookie."""
    client, response = Client(), HttpResponse()
    remember_annotator(response, Annotator(enrolment, trusted))
    client.cookies.update(response.cookies)
    return client
