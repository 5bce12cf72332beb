"""Which item a person is shown during calibration and the main task."""

from dataclasses import replace

from django.utils.translation import gettext

from assignment import history
from assignment.checks import schedule, verdicts
from assignment.checks.calibration import calibration_of
from assignment.flow import Stage
from assignment.identity import Annotator
from assignment.leases import NoItem, next_item
from assignment.models import Enrolment
from assignment.pages.task import Progress, Task
from assignment.tickets import Ticket
from projects.models import Item


def progress_of(enrolment: Enrolment, back: int) -> Progress:
    total: int | None
    if enrolment.stage == Stage.CALIBRATION:
        _, done, total = calibration_of(enrolment)
        heading = gettext("Warm-up %(number)s of %(total)s")
    else:
        done, total = schedule.progress(enrolment)
        heading = gettext("Item %(number)s of %(total)s") if total else gettext("Item %(number)s")
    return Progress(heading % {"number": max(done + 1 - back, 1), "total": total}, done, total)


def task_for(annotator: Annotator, item: Item, ticket: Ticket) -> Task:
    enrolment, form = annotator.enrolment, annotator.enrolment.project.study.form
    progress = progress_of(enrolment, ticket.back)
    has_older = annotator.trusted and progress.done > ticket.back
    if not ticket.back:
        opening = item.kind == Item.Kind.CALIBRATION and not progress.done
        return Task(item, ticket, form, progress, "new", has_older, [{"kind": "calibration"}] * opening)
    if verdicts.is_final(enrolment, item):
        return Task(item, ticket, form, progress, "final", has_older, [{"kind": "final"}])
    return Task(item, ticket, form, progress, "change", has_older, [{"kind": "change"}])


def upcoming(enrolment: Enrolment) -> Item | NoItem:
    if enrolment.stage == Stage.CALIBRATION:
        return calibration_of(enrolment)[0] or NoItem.FINISHED
    item = next_item(enrolment)
    # A check comes only before a real item, so nobody is kept for checks alone.
    return item if isinstance(item, NoItem) else schedule.due_check(enrolment) or item


def earlier_task(annotator: Annotator, back: int) -> Task | None:
    answer = history.answer_before(annotator.enrolment, back) if back and annotator.trusted else None
    if answer is None:
        return None
    return replace(task_for(annotator, answer.item, Ticket(answer.item_id, back=back)), values=answer.values)
