"""Adding finished work: labels, the people who gave them, and the items if they are new."""

from collections.abc import Iterable
from itertools import chain

from exchange.importing.answers import Checked, Checker, write_answers
from exchange.importing.cells import Schemes
from exchange.importing.items import add_items
from exchange.importing.people import checked_backgrounds, enrol, store_at_the_end
from exchange.importing.session import Session
from exchange.importing.stage import Stage
from exchange.importing.work import ImportOptions, Trait, Work
from projects.models import Item
from tabular import Problems, TableError
from tabular.scratch import Spool, scratch_database, spooled


def add_work(session: Session, work: Work, people: Iterable[Trait], options: ImportOptions) -> None:
    project, problems = session.project, Problems()
    checked: Spool[Checked]
    with scratch_database() as scratch, spooled() as checked:
        stage = Stage(scratch, Schemes(project.study.questions), work)
        stage.fill(session, problems, (0.0, 0.35))
        problems.raise_any()
        _add_missing_items(session, work, options)
        checker = Checker(session, stage, problems, replace=options.replace)
        checker.check(checked, (0.35, 0.6))
        known = checker.annotators.keys() | checker.people
        traits = (
            each for each in chain(work.traits, people) if not each.only_if_known or each.annotator in known
        )
        backgrounds = checked_backgrounds(session, traits, problems)
        problems.raise_any()
        if not len(stage) and not backgrounds:
            raise TableError(
                "The file holds no labels, and none of the project's annotators.", session.journal.record.name
            )
        write_answers(session, checked, enrol(session, checker.annotators | dict.fromkeys(backgrounds)), 0.6)
    store_at_the_end(session, backgrounds)
    session.report.notes += work.notes
    missing = sum(not backgrounds.get(name) for name in checker.annotators)
    if missing and any(backgrounds.values()):
        session.report.notes.append(
            f"No survey answers came for {missing:,} of the annotators. Do the ids match?"
        )


def _add_missing_items(session: Session, work: Work, options: ImportOptions) -> None:
    """Only when asked, or into an empty project: otherwise an unknown id is more likely a mangled one."""
    empty = not session.project.items.filter(kind=Item.Kind.DATA).exists()
    if work.items is not None and (empty or options.add_items or options.text_col):
        special = session.project.items.filter(kind__in=set(Item.Kind) - {Item.Kind.DATA})
        checks = work.checks | set(special.values_list("external_id", flat=True))
        rows = (row for row in work.items if row.item.external_id not in checks)
        add_items(session, rows, until=0.35, keep_existing=True)
