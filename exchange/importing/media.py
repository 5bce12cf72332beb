"""Adding a folder or zip of images, audio and video."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from exchange.importing.session import Session
from exchange.importing.sources import Given
from exchange.packed import unpacked
from projects.definition.media import content_type, is_remote, media_name, named_by
from projects.media import save_media, stored_names
from tabular import TableError
from tabular.errors import listed


@contextmanager
def _folder(given: Given) -> Iterator[Path]:
    if isinstance(given.source, Path) and given.source.is_dir():
        yield given.source
    elif isinstance(given.source, Path):
        with given.source.open("rb") as file, unpacked(file, given.name, descend=False) as folder:
            yield folder
    else:
        with unpacked(given.source, given.name, descend=False) as folder:
            yield folder


def add_media(session: Session, given: Given) -> None:
    project = session.project
    items = project.items.only("text", "data", "project").iterator()
    written = (name for item in items for name in named_by(project.study, item) if not is_remote(name))
    wanted = {media_name(name, project.study) for name in written}
    with _folder(given) as folder:
        found = sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
        files = {path.relative_to(folder).as_posix(): path for path in found if content_type(path.name)}
        if not files:
            raise TableError("There are no images, audio or video here that browsers can show.", given.name)
        store_media(session, _as_items_name_them(session, files, wanted))
    if others := [
        path.name for path in found if not content_type(path.name) and not path.name.startswith(".")
    ]:
        session.report.notes.append(f"Left out {listed(others, 5)}, which browsers cannot show.")
    if missing := sorted(wanted - set(stored_names(project))):
        session.report.notes.append(f"Items still name {len(missing):,} missing files: {listed(missing, 5)}.")


def _as_items_name_them(session: Session, files: dict[str, Path], wanted: set[str]) -> dict[str, Path]:
    """People zip either the files or the folder around them. The items say which."""
    study = session.project.study
    spellings = [files]
    while all("/" in name for name in files) and len({name.partition("/")[0] for name in files}) == 1:
        spellings.append(files := {name.partition("/")[2]: path for name, path in files.items()})
    return max(spellings, key=lambda names: sum(media_name(name, study) in wanted for name in names))


def store_media(session: Session, files: dict[str, Path]) -> None:
    project = session.project
    there = set(stored_names(project))
    fresh = {name: path for name, path in files.items() if media_name(name, project.study) not in there}
    session.journal.adding_media([media_name(name, project.study) for name in fresh])
    # Files that may replace a draft's go last, since only adding can be undone.
    for number, (name, path) in enumerate((fresh | files).items(), 1):
        with path.open("rb") as content:
            session.report.counts["media"] += save_media(project, name, content)
        session.progress(0.97 * number / len(files), "Storing the media")
