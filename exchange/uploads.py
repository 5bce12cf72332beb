"""Files that come through a page or the API: kept, shown, and then imported by a job."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from typing import IO, Any, cast

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.errors import Refusal
from accounts.models import Institution, User
from exchange.importing.session import new_import, settle
from exchange.importing.sources import Given
from exchange.importing.work import ImportOptions
from exchange.imports import REFUSALS, run_import
from exchange.models import Import
from exchange.studies import start_restoring
from jobs.models import Job
from jobs.queue import enqueue
from jobs.running import Run
from projects.models import Project
from tabular import limits

KEPT_FOR = timedelta(days=1)
MOST_KEPT = 20


def receive(project: Project, kind: Import.Kind, file: "UploadedFile[Any]", *, by: User) -> Import:
    if kind != Import.Kind.ARCHIVE and (file.size or 0) > limits.FILE_BYTES:
        raise Refusal(f"The file is larger than {limits.FILE_BYTES // limits.MB:,} MB. Split it.")
    record = new_import(project, kind, file.name or "upload", by)
    record.upload.save("upload", file)
    own = project.imports.filter(requested_by=by, state=Import.State.WAITING).order_by("-pk")
    discard_uploads(project.imports.filter(pk__in=list(own.values_list("pk", flat=True)[MOST_KEPT:])))
    return record


@transaction.atomic
def start(record: Import, options: ImportOptions, *, by: User) -> None:
    """A second click, while the job is waiting or running or once it is done, changes nothing."""
    record.refresh_from_db(from_queryset=Import.objects.select_for_update(no_key=True))
    if record.state == Import.State.WAITING and not (record.job and not record.job.finished):
        record.options, record.error = asdict(options), ""
        record.job = enqueue(
            "exchange.import", project_id=record.project_id, params={"import": record.pk}, by=by
        )
        record.save(update_fields=["options", "error", "job"])


@contextmanager
def opened(record: Import) -> Iterator[Given]:
    if not record.upload:
        raise Refusal("The file is no longer kept. Upload it again.")
    with record.upload.storage.open(record.upload.name or "") as file:
        yield Given(cast(IO[bytes], file.file), record.name)


def import_upload(record: Import, run: Run) -> None:
    this = Import.objects.filter(pk=record.pk)
    this.update(job=run.job, error="")
    if record.state in (Import.State.WAITING, Import.State.WRITING):
        try:
            with opened(record) as given:
                options = ImportOptions(**record.options)
                run_import(
                    record, given, options, lambda share, note: run.progress(int(share * 100), 100, note)
                )
        except REFUSALS as error:
            if record.made_project:
                raise Refusal(str(error)) from None
            # The message may quote survey answers, which a job's record must not hold.
            this.update(error=str(error))
            raise Refusal(
                "Nothing was imported. The import's own page says why, to whoever started it."
            ) from None
    else:
        settle(record)
    record.upload.delete(save=False)
    this.update(upload="")


def discard_uploads(records: QuerySet[Import]) -> None:
    """Forget imports that have not begun, with their files and the messages that quote them."""
    for record in records.exclude(state=Import.State.WRITING):
        record.upload.delete(save=False)
        this = Import.objects.filter(pk=record.pk)
        this.filter(state=Import.State.WAITING).delete()
        this.update(upload="", error="")


def receive_archive(file: "UploadedFile[Any]", *, institution: Institution, slug: str, by: User) -> Job:
    """Make the archive's project, empty, and start the job that fills it or removes it again."""
    project = start_restoring(
        cast(IO[bytes], file.file), file.name or "upload", institution=institution, slug=slug, by=by
    )
    record = receive(project, Import.Kind.ARCHIVE, file, by=by)
    with transaction.atomic():
        # The job belongs to no project, so that its message outlives this one.
        job = enqueue("exchange.import", params={"import": record.pk, "slug": project.slug}, by=by)
        project.imports.filter(pk=record.pk).update(job=job, made_project=True)
    return job


def arrivals_of(user: User) -> QuerySet[Job]:
    return Job.objects.filter(kind="exchange.import", project=None, requested_by=user)


def imports_of(project: Project, user: User) -> QuerySet[Import]:
    """An upload may hold survey answers, so until it is imported only its sender sees it."""
    return project.imports.filter(Q(requested_by=user) | Q(state=Import.State.DONE)).select_related(
        "job", "project"
    )
