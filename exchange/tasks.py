from django.utils import timezone

from accounts.errors import Refusal
from exchange import exports, uploads
from exchange.importing.journal import LOST_AFTER, undo_lost_imports
from exchange.importing.session import settle
from exchange.models import Export, Import
from jobs.queue import enqueue
from jobs.registry import periodic, task
from jobs.running import Run
from tabular import TableError


@task("exchange.import", title="Import a file", refusals=(Refusal,))
def import_upload(run: Run) -> None:
    if (record := Import.objects.filter(pk=run.params["import"]).first()) is None:
        raise Refusal("The file is no longer kept. Upload it again.")
    uploads.import_upload(record, run)


@task("exchange.export", title="Prepare an export", refusals=(Refusal, TableError))
def prepare_export(run: Run) -> None:
    if (export := Export.objects.filter(pk=run.params["export"]).first()) is None:
        raise Refusal("This export is no longer kept. Ask for a new one.")
    Export.objects.filter(pk=export.pk).update(job=run.job)
    exports.prepare(export, run)


@task("exchange.recover", title="Clear up after an interrupted import")
def recover(run: Run) -> None:
    undo_lost_imports()
    for record in Import.objects.filter(state=Import.State.WRITTEN, heard_at__lt=timezone.now() - LOST_AFTER):
        settle(record)


@periodic(seconds=60)
def clear_up() -> None:
    now = timezone.now()
    exports.discard_exports(Export.objects.filter(created_at__lt=now - exports.KEPT_FOR))
    uploads.discard_uploads(Import.objects.filter(created_at__lt=now - uploads.KEPT_FOR).exclude(upload=""))
    unfinished = Import.objects.filter(state__in=[Import.State.WRITING, Import.State.WRITTEN])
    if unfinished.filter(heard_at__lt=now - LOST_AFTER).exists():
        enqueue("exchange.recover", key="exchange.recover")
