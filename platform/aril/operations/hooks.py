from aril.operations.copies import discard_copies
from projects.models import Project


def purge(project: Project) -> None:
    discard_copies()
