from collections.abc import Iterator

from assignment.queue import queue_new_items
from projects.definition import Study
from projects.meaning import Reworded, changes_of_meaning
from projects.models import Item, Project


def objections(project: Project, old: Study, new: Study) -> Iterator[str]:
    answers = project.answers.data()
    for name, reason in changes_of_meaning(old.questions, new.questions):
        if answers.filter(values__has_key=name).exists():
            yield reason
    shown = [[field.key for field in study.instance_display.fields] for study in (old, new)]
    if shown[0] != shown[1] and answers.exists():
        yield Reworded("Earlier annotators saw other fields of each item. Confirm that the task is the same.")


def not_ready(project: Project) -> Iterator[str]:
    if not project.items.filter(kind=Item.Kind.DATA).exists():
        yield "The study has no items. Upload some first."


def cloned(source: Project, copy: Project) -> None:
    queue_new_items(copy)
