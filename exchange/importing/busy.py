"""An import that is under way may yet be undone, so nothing may be built on its rows."""

from accounts.errors import Refusal
from exchange.models import Import
from projects.models import Project


def busy_importing(project: Project) -> list[str]:
    writing = project.imports.filter(state=Import.State.WRITING).exists()
    return ["A file is being imported. Try again when that has ended."] * writing


def refuse_while_importing(project: Project) -> None:
    if reasons := busy_importing(project):
        raise Refusal(*reasons)
