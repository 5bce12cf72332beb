from exchange.exports import discard_exports
from exchange.models import Export, Import, ImportBatch
from exchange.uploads import discard_uploads
from surveys.privacy import Erasure, Fate, declare, eraser

declare(Fate.ERASED, Export, why="Its file may hold the person's id, labels and survey answers.")
declare(
    Fate.ERASED,
    Import,
    why="A waiting upload, and a message that quotes it, may be about the person.",
    rewrite=True,
)
declare(Fate.NOT_PERSONAL, ImportBatch, why="Row numbers, kept only while an import is being written.")


@eraser
def remove_files(erasure: Erasure) -> None:
    discard_exports(erasure.project.exports.all())
    about_people = erasure.project.imports.exclude(kind__in=[Import.Kind.ITEMS, Import.Kind.MEDIA])
    discard_uploads(about_people)
