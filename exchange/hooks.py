from collections.abc import Iterator

from exchange.exports import discard_exports
from exchange.models import Import
from exchange.uploads import discard_uploads
from projects.definition import Study
from projects.models import Project

_BUSY = "A file is being imported. Try again when that has ended."


def objections(project: Project, old: Study, new: Study) -> Iterator[str]:
    if project.imports.filter(state=Import.State.WRITING).exists():
        yield _BUSY


def not_ready(project: Project) -> Iterator[str]:
    if project.imports.filter(state=Import.State.WRITING).exists():
        yield _BUSY


def purge(project: Project) -> None:
    discard_exports(project.exports.all())
    discard_uploads(project.imports.all())
