"""The site's stored files, in a folder or a bucket."""

from collections.abc import Iterator

from django.core.files.storage import default_storage

# A restore deletes nothing outside these, in case the folder or bucket has other uses.
OWN_FOLDERS = ("projects/", "exchange/")


def stored_files(under: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(under)
    except FileNotFoundError:
        return
    yield from (f"{under}{name}" for name in sorted(files))
    for folder in sorted(folders):
        yield from stored_files(f"{under}{folder}/")


def own_files() -> set[str]:
    return {name for folder in OWN_FOLDERS for name in stored_files(folder)}
