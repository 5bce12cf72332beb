"""A person's way through the practice items."""

from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

from assignment import notices
from assignment.answering import revise_answer, save_answer
from assignment.checks.grading import missed
from assignment.flow import Stage, advance, move_to, stages_of
from assignment.locking import locked
from assignment.models import Enrolment
from assignment.status import set_status
from projects.models import Item, Project
from projects.questions import Form


@dataclass
class Standing:
    step: int = 1
    """Rises with every move, so that a form sent twice counts once. Tickets from elsewhere have 0."""
    position: int = 0
    right: int = 0
    mistakes: int = 0
    tries: int = 0
    """Wrong answers to the current item."""
    verdict: bool | None = None
    """Set once the current item is over, while its feedback is shown."""

    def best_after_this_item(self, total: int) -> int:
        return self.right + max(total - self.position - 1, 0)


def standing_of(enrolment: Enrolment) -> Standing:
    return Standing(**enrolment.checks.get("training", {}))


def keep(enrolment: Enrolment, standing: Standing) -> None:
    enrolment.checks["training"] = asdict(standing) | {"step": standing.step + 1}


def item_ids(project: Project) -> list[int]:
    ids = project.items.order_by("id").values_list("id", flat=True)
    return [pk for kind in project.study.practice_kinds for pk in ids.filter(kind=kind)]


def form_of(project: Project) -> Form:
    return narrowed(project.study.form, project.study.training.annotation_schemes)


@lru_cache(maxsize=512)
def narrowed(form: Form, names: tuple[str, ...]) -> Form:
    """The named questions, and those on which it depends whether they are asked."""
    if not names:
        return form
    wanted = list(names)
    for name in wanted:
        logic = form.by_name[name].display_logic if name in form.by_name else None
        wanted += [
            each.question for each in (logic.show_when if logic else ()) if each.question not in wanted
        ]
    brought = {companion.name for question in form.questions for companion in question.companions}
    return Form(question for question in form.questions if question.name in set(wanted) - brought)


def attempt(enrolment: Enrolment, item: Item, values: dict[str, Any], **details: Any) -> None:
    rules = enrolment.project.study.training
    with locked(enrolment):
        item.kind = Item.Kind.TRAINING  # A gold item used for practice must not inform the fit.
        if save_answer(enrolment, item, values, **details) is None:
            revise_answer(enrolment, item, values, **details)
        standing = standing_of(enrolment)
        if missed(form_of(enrolment.project), item, values):
            standing.mistakes += 1
            standing.tries += 1
            if not (rules.allow_retry and rules.passing_criteria.allows(standing.mistakes, standing.tries)):
                standing.verdict = False
        else:
            standing.right += 1
            standing.verdict = True
        keep(enrolment, standing)


def give_up_item(enrolment: Enrolment) -> None:
    with locked(enrolment):
        standing = standing_of(enrolment)
        standing.verdict = False
        keep(enrolment, standing)


def move_on(enrolment: Enrolment, total: int) -> None:
    """Leave an item's feedback, for the next item or for the outcome."""
    rules = enrolment.project.study.training
    with locked(enrolment):
        was, mark = standing_of(enrolment), rules.passing_criteria
        can_pass = was.best_after_this_item(total) >= mark.needed_of(total)
        # Nobody is kept working toward a pass that is out of reach, unless they get another go.
        in_vain = not can_pass and rules.failure_action == "move_to_done"
        if in_vain or not mark.allows(was.mistakes, was.tries):
            finish(enrolment, passed=False)
        elif was.position + 1 >= total:
            finish(enrolment, passed=can_pass)
        else:
            keep(enrolment, Standing(was.step, was.position + 1, was.right, was.mistakes))


def finish(enrolment: Enrolment, *, passed: bool) -> None:
    with locked(enrolment):
        was = standing_of(enrolment)
        keep(enrolment, Standing(was.step))
        if passed:
            if was.right:
                notices.add(enrolment, "practice_passed")
            advance(enrolment, Stage.TRAINING)
        elif enrolment.project.study.training.failure_action == "repeat_training":
            notices.add(enrolment, "practice_again")
        else:
            set_status(enrolment, Enrolment.Status.FAILED_CHECKS)


def send_back(enrolment: Enrolment) -> bool:
    """Return someone to the instructions and the training. False if the study has neither."""
    stages = stages_of(enrolment.project.study)
    first = next((stage for stage in (Stage.INSTRUCTIONS, Stage.TRAINING) if stage in stages), None)
    with locked(enrolment):
        if first and Stage.values.index(enrolment.stage) > Stage.values.index(first):
            keep(enrolment, Standing(standing_of(enrolment).step))
            move_to(enrolment, first)
    return first is not None
