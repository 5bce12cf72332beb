"""Zip files from users. Nothing in one can reach outside its folder, or unpack to more than the limits."""

import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from tabular import TableError
from tabular.errors import quoted
from tabular.limits import MB

MOST_FILES = 200_000
MOST_BYTES = 20_480 * MB
# Tables shrink about tenfold, and media hardly at all.
MOST_RATIO, ANY_RATIO_UP_TO = 200, 256 * MB
_LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"}


def is_zip(file: IO[bytes]) -> bool:
    """A zip of files, as opposed to a workbook, which is one too."""
    try:
        with zipfile.ZipFile(file) as package:
            return not {"[Content_Types].xml", "mimetype"} & set(package.namelist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        return False


@contextmanager
def open_zip(file: IO[bytes], name: str) -> Iterator[zipfile.ZipFile]:
    """Within the block, a fault in the packed data also becomes a message."""
    damaged = TableError("This is not a zip file, or it is damaged. Pack or download it again.", name)
    try:
        # macOS and Linux write UTF-8 names without saying so.
        package = zipfile.ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        raise TableError(
            "A file's name in the zip is not UTF-8. Pack it with UTF-8 names, or use plain letters.", name
        ) from None
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise damaged from None
    with package:
        _check(package, name)
        try:
            yield package
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError):
            raise damaged from None


def _check(package: zipfile.ZipFile, name: str) -> None:
    members = package.infolist()
    size, packed = sum(each.file_size for each in members), package.start_dir
    if len(members) > MOST_FILES:
        raise TableError(f"The zip holds more than {MOST_FILES:,} files. Split it.", name)
    if size > min(MOST_BYTES, max(ANY_RATIO_UP_TO, MOST_RATIO * packed)):
        raise TableError(
            f"The zip would unpack to {size // MB:,} MB. The limit is {MOST_BYTES // MB:,} MB, "
            f"and {MOST_RATIO} times the zip's own size.",
            name,
        )
    for member in members:
        if problem := _problem(member):
            raise TableError(f"{quoted(member.filename)} {problem}", name)


def _problem(member: zipfile.ZipInfo) -> str | None:
    path = PureWindowsPath(member.filename)  # the stricter reading: both kinds of slash, and drives
    if path.anchor or ".." in path.parts or (not path.parts and not member.is_dir()):
        return "points outside the zip. Pack the folder again."
    if stat.S_ISLNK(member.external_attr >> 16):
        return "is a link. Pack the file itself."
    if member.flag_bits & 1:
        return "has a password. Pack it without one."
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed in an unusual way. Pack it as an ordinary zip."
    if member.header_offset < 0:
        return "is damaged. Pack it again."
    if len(member.filename.encode()) > 1000 or any(len(part.encode()) > 255 for part in path.parts):
        return "has too long a name. Shorten it."
    return None


def path_of(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))


@contextmanager
def unpacked(file: IO[bytes], name: str, *, descend: bool = True) -> Iterator[Path]:
    """A temporary folder with the zip's files. With `descend`, a lone folder around them all is left out."""
    with tempfile.TemporaryDirectory(prefix="aril-") as scratch:
        folder = Path(scratch)
        with open_zip(file, name) as package:
            for member in package.infolist():
                path = path_of(member)
                if not member.filename.endswith(("/", "\\")) and not _LITTER.intersection(path.parts):
                    extract(package, member, folder / path, name)
        while descend and len(inside := list(folder.iterdir())) == 1 and inside[0].is_dir():
            folder = inside[0]
        yield folder


def extract(package: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path, name: str) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with package.open(member) as packed, target.open("xb") as file:
            shutil.copyfileobj(packed, file)
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise TableError(f"{quoted(member.filename)} is in the zip twice. Pack it again.", name) from None
