from collections.abc import Iterator

from exchange.exports import discard_exports
from exchange.importing.busy import busy_importing
from exchange.uploads import discard_uploads
from projects.definition import Study
from projects.models import Project


def objections(project: Project, old: Study, new: Study) -> Iterator[str]:
    yield from busy_importing(project)


def not_ready(project: Project) -> Iterator[str]:
    yield from busy_importing(project)


def purge(project: Project) -> None:
    discard_exports(project.exports.all())
    discard_uploads(project.imports.all())
