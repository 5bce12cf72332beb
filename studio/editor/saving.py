from typing import Any

from accounts.models import User
from projects.definition import Study, StudyFileError, parse_study
from projects.models import Project
from projects.versions import Outdated, changed_keys, update_definition


def data_of(study: Study) -> dict[str, Any]:
    return study.model_dump(mode="json")


def save_edit(
    project: Project, edited: Study, *, base: int, by: User, same_meaning: bool = False, replace: bool = False
) -> bool:
    """Save what changed since version `base`. What others changed meanwhile is kept, if it is another part.

    If it is the same part, the edit is refused, unless the editor has chosen to `replace` theirs.
    """
    started_from = project.definitions.filter(version=base).first()
    if started_from and base != project.version:
        mine, theirs = (set(changed_keys(started_from.study, new)) for new in (edited, project.study))
        if replace or not mine & theirs:
            own = data_of(edited)
            try:
                edited = parse_study(data_of(project.study) | {key: own[key] for key in mine}).study
            except StudyFileError as error:
                raise Outdated(
                    f"Someone else has changed the study, and your edit no longer fits. {error}"
                ) from None
            base = project.version
    return update_definition(project, edited, by=by, expected_version=base, same_meaning=same_meaning)
