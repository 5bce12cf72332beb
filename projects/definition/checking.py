"""Everything that can be known about a study before it runs. Nothing is written."""

from dataclasses import dataclass
from pathlib import Path

from projects.definition.advice import advise
from projects.definition.loading import LoadedStudy, load_study
from projects.definition.problems import Problem, StudyFileError
from projects.definition.repeats import distinct


@dataclass(frozen=True)
class Checked:
    loaded: LoadedStudy
    items: int
    media: int
    notices: tuple[Problem, ...]
    advice: tuple[Problem, ...]


def advice_for(loaded: LoadedStudy) -> list[Problem]:
    return sorted(
        loaded.source.problem(loaded.place_of(each.path), each.message) for each in advise(loaded.study)
    )


def check_study(path: Path, *, root: Path | None = None) -> Checked:
    """Raises StudyFileError or TableError if the study would not run."""
    loaded, notes = load_study(path, root=root), list[str]()
    items = sum(1 for _ in distinct(loaded.items(notes)))
    files = loaded.place_of(["data_files"])
    if loaded.data_files and not items:
        raise StudyFileError([loaded.source.problem(files, "The data files hold no items. Add some rows.")])
    media, advice = loaded.media(), advice_for(loaded)
    if media.missing:
        raise StudyFileError(media.missing)
    if not loaded.data_files:
        advice.append(
            loaded.source.problem(files, "There are no `data_files`. Import items before opening the study.")
        )
    notices = (*loaded.notices, *media.notices, *(Problem("", 0, note) for note in notes))
    return Checked(loaded, items, len(media.found), notices, tuple(advice))
