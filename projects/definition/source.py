"""A study file while it is being read: its folder, the files beside it, and what has been found so far."""

from pathlib import Path, PurePosixPath
from typing import Any

from projects.definition.problems import Problem, StudyFileError
from projects.definition.syntax import read_json, read_yaml
from projects.schema import Place, is_on, placed
from tabular import TableError
from tabular.source import TextFile

LARGEST_FILE = 1 << 20
MOST_INCLUDED = 8 << 20


def read_text(path: Path, name: str) -> str:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise TableError("The file is larger than 1 MB. Keep items in data files of their own.")
        with path.open("rb") as file:
            return "".join(TextFile(file, name, None).blocks())
    except TableError as error:
        raise StudyFileError([Problem(name, error.line or 0, error.problem)]) from None
    except OSError as error:
        raise StudyFileError(
            [Problem(name, 0, f"{error.strerror}. Check the file's name and folder.")]
        ) from None


class Source:
    """`at` is any value from the file: its line is the one reported. Without `root`, no file can be named."""

    def __init__(self, name: str, root: Path | None = None, folder: Path | None = None) -> None:
        self.start = Place(name, 1)
        self.root = root
        self.folders = [folder or root, root] if root else []
        self.mistakes: list[Problem] = []
        self.notices: list[Problem] = []
        self._included = 0

    def problem(self, at: object, message: str) -> Problem:
        place = at if isinstance(at, Place) else getattr(at, "place", self.start)
        return Problem(place.file, place.line, message)

    def mistake(self, at: object, message: str) -> None:
        self.mistakes.append(self.problem(at, message))

    def notice(self, at: object, message: str) -> None:
        self.notices.append(self.problem(at, message))

    def work_in(self, task_dir: str) -> None:
        self.folders = [*(folder / task_dir for folder in self.folders if folder), *self.folders]

    def find(self, name: str) -> Path | None:
        """The file or folder of this name, if it is inside the study's folder. Links are followed first."""
        if self.root is None:
            return None
        written = PurePosixPath(name.replace("\\", "/"))
        candidates = [folder / written for folder in self.folders if folder]
        # Older studies write their paths from a folder above their own.
        if self.root.name in written.parts and not written.is_absolute():
            candidates.append(self.root.joinpath(*written.parts[written.parts.index(self.root.name) + 1 :]))
        for candidate in candidates:
            try:
                found = candidate.resolve(strict=True)
            except (OSError, ValueError, RuntimeError):
                continue
            if found.is_relative_to(self.root):
                return found
        return None

    def path_of(self, name: object, at: object = None) -> Path | None:
        """The file of this name, or None after reporting why it cannot be used."""
        at = at or name
        if not isinstance(name, str):
            self.mistake(at, "Write a file's name here.")
        elif self.root is None:
            self.mistake(at, f"{str(name)!r} cannot be read here. Write what it holds into the study.")
        elif (found := self.find(name)) and found.is_file():
            return found
        elif name.startswith(("/", "~")) or ".." in name.replace("\\", "/").split("/"):
            self.mistake(
                at, f"{str(name)!r} is outside the study's folder. Move the file beside the study file."
            )
        else:
            self.mistake(
                at, f"There is no file {str(name)!r} in the study's folder. Add it, or correct the name."
            )
        return None

    def text_of(self, name: object) -> str | None:
        if (path := self.path_of(name)) is None:
            return None
        self._included += path.stat().st_size
        if self._included > MOST_INCLUDED:
            self.mistake(name, "The question and instruction files hold more than 8 MB in all. Shorten them.")
            return None
        try:
            return read_text(path, str(name))
        except StudyFileError as error:
            self.mistakes += error.problems
            return None

    def entries_of(self, name: object) -> list[Any]:
        """The entries of a JSON array, a JSON Lines file or a YAML list, such as a file of questions."""
        if (text := self.text_of(name)) is None:
            return []
        try:
            if str(name).lower().endswith((".yaml", ".yml")):
                values = [read_yaml(text, str(name), self.notice) or []]
            else:
                values = read_json(text, str(name))
        except StudyFileError as error:
            self.mistakes += error.problems
            return []
        entries: list[Any] = placed(
            values[0] if len(values) == 1 and isinstance(values[0], list) else values, name
        )
        return entries

    def block(self, data: dict[str, Any], key: str) -> dict[str, Any]:
        """Take a block out of `data`. One that is missing, or is no block, comes back empty."""
        found = data.pop(key, None)
        if isinstance(found, dict):
            return found
        if found:
            self.mistake(found, f"Write `{key}` as a block of `key: value` lines.")
        return {}

    def not_applied(self, block: dict[str, Any], *passed_over: str) -> None:
        """Report whatever is left in a block that a reader has taken its keys out of."""
        for key, value in block.items():
            if key not in passed_over and is_on(value):
                self.notice(key if hasattr(key, "place") else block, f"{str(key)!r} is not applied.")
