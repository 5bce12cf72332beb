"""The exports that pages, the API and commands offer."""

import shutil
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path

from django.core.exceptions import PermissionDenied
from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.errors import Refusal
from accounts.models import User
from accounts.rules import Can
from exchange.archive.writing import write_archive
from exchange.exporting.catalogue import FORMATS, TABLES
from exchange.exporting.folder import write_folder
from exchange.exporting.scope import Scope
from exchange.importing.busy import refuse_while_importing
from exchange.models import Export
from jobs.queue import enqueue
from jobs.running import Run
from projects import audit
from projects.models import Project
from surveys.access import use_answers
from tabular import write_table
from tabular.errors import listed

EVERYTHING, ARCHIVE = "everything", "archive"
KEPT_FOR = timedelta(days=1)
MOST_KEPT = 20


def check_choice(tables: Sequence[str], format: str, survey_answers: bool) -> None:
    if format not in FORMATS:
        raise Refusal(f"{format!r} is not a format. Choose from {listed(FORMATS)}.")
    for name in tables:
        if name not in TABLES:
            raise Refusal(f"There is no table {name!r}. Choose from {listed(TABLES)}.")
        if TABLES[name].sensitive and not survey_answers:
            raise Refusal(f"Survey answers can be worked out from {name!r}. Ask for the survey answers too.")


def export_to_folder(
    scope: Scope, folder: Path, *, format: str = "csv", tables: Sequence[str] = ()
) -> dict[str, int]:
    """For commands, whose user can read the database anyway."""
    check_choice(tables, format, scope.survey_answers)
    refuse_while_importing(scope.project)
    record_export(scope.project, ", ".join(tables) or EVERYTHING, format, scope.survey_answers, by=None)
    return write_folder(scope, folder, format, tables)


def record_export(
    project: Project,
    table: str,
    format: str,
    survey_answers: bool,
    *,
    by: User | None,
    permissions: Collection[Can] | None = None,
) -> None:
    if survey_answers:
        use_answers(project, by=by, what=f"export of {table}", permissions=permissions)
    audit.record(
        "project.exported", project, by=by, table=table, format=format, survey_answers=survey_answers
    )


def needed_for(table: str, survey_answers: bool) -> set[Can]:
    needs = {Can.EXPORT, Can.SEE_SURVEY_ANSWERS} if survey_answers else {Can.EXPORT}
    return needs | {Can.ADMINISTER, Can.SEE_SURVEY_ANSWERS} if table == ARCHIVE else needs


@transaction.atomic
def request_export(
    project: Project,
    *,
    table: str = EVERYTHING,
    format: str = "csv",
    survey_answers: bool = False,
    pseudonyms: bool = False,
    by: User,
    permissions: Collection[Can],
) -> Export:
    if not needed_for(table, survey_answers).issubset(permissions):
        raise PermissionDenied("This export holds survey answers, which needs an owner's permission.")
    refuse_while_importing(project)
    if table == ARCHIVE:
        format, survey_answers, pseudonyms = "zip", True, False
    else:
        check_choice([] if table == EVERYTHING else [table], format, survey_answers)
    record_export(project, table, format, survey_answers, by=by, permissions=permissions)
    endings = {ARCHIVE: ".aril.zip", EVERYTHING: f"-{format}.zip"}
    export = project.exports.create(
        requested_by=by,
        table=table,
        format=format,
        survey_answers=survey_answers,
        pseudonyms=pseudonyms,
        name=project.slug + endings.get(table, f"-{table}.{format}"),
    )
    export.job = enqueue("exchange.export", project_id=project.pk, params={"export": export.pk}, by=by)
    export.save(update_fields=["job"])
    own = project.exports.filter(requested_by=by).order_by("-pk")
    discard_exports(project.exports.filter(pk__in=list(own.values_list("pk", flat=True)[MOST_KEPT:])))
    return export


def exports_of(project: Project, user: User, permissions: Collection[Can]) -> QuerySet[Export]:
    """Their own, and only those that they could still ask for."""
    own = project.exports.filter(requested_by=user, created_at__gt=timezone.now() - KEPT_FOR)
    if Can.SEE_SURVEY_ANSWERS not in permissions:
        own = own.filter(survey_answers=False)
    return (own if Can.ADMINISTER in permissions else own.exclude(table=ARCHIVE)).select_related("job")


def prepare(export: Export, run: Run) -> None:
    written = 0

    def on_rows(count: int) -> None:
        nonlocal written
        written += count
        run.progress(written, None, f"{written:,} rows so far")

    scope = Scope(export.project, export.survey_answers, export.pseudonyms, on_rows)
    with tempfile.TemporaryDirectory(prefix="aril-") as scratch:
        path = Path(scratch, export.name)
        if export.table == ARCHIVE:
            write_archive(export.project, path)
        elif export.table == EVERYTHING:
            write_folder(scope, Path(scratch, "tables"), export.format)
            shutil.make_archive(str(path.with_suffix("")), "zip", Path(scratch, "tables"))
        else:
            sheet = TABLES[export.table].sheet(scope)
            write_table(path, *sheet)
            export.dictionary = list(map(asdict, sheet.fields))
        with path.open("rb") as file:
            export.file.save(export.name, File(file), save=False)
        # Someone may have withdrawn in the meantime, which removes the row.
        if not Export.objects.filter(pk=export.pk, file="").update(
            file=export.file.name, size=path.stat().st_size, dictionary=export.dictionary
        ):
            export.file.delete(save=False)


def discard_exports(exports: QuerySet[Export]) -> None:
    for export in exports:
        export.file.delete(save=False)
        export.delete()
