"""The media files that a study's items name, and where they are in its folder."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path, PurePosixPath
from posixpath import normpath
from typing import TYPE_CHECKING, Any
from unicodedata import normalize
from urllib.parse import unquote

from projects.definition.items import MEDIA_TYPES
from projects.definition.problems import MOST_SHOWN, Problem
from projects.questions import ItemLike
from projects.questions.bws import MEMBERS
from projects.questions.values import list_of

if TYPE_CHECKING:
    from projects.definition.source import Source
    from projects.definition.study import Study

CONTENT_TYPES = {
    ".avif": "image/avif", ".bmp": "image/bmp", ".gif": "image/gif", ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg", ".png": "image/png", ".svg": "image/svg+xml", ".webp": "image/webp",
    ".aac": "audio/aac", ".flac": "audio/flac", ".m4a": "audio/mp4", ".mp3": "audio/mpeg",
    ".oga": "audio/ogg", ".ogg": "audio/ogg", ".opus": "audio/ogg", ".wav": "audio/wav",
    ".m4v": "video/mp4", ".mov": "video/quicktime", ".mp4": "video/mp4", ".ogv": "video/ogg",
    ".webm": "video/webm", ".vtt": "text/vtt; charset=utf-8",
}  # fmt: skip
_EMBEDDED = re.compile(
    r"""<(?:img|audio|video|source)\s[^<>]{0,2000}?src=["']([^"']+)["']|!\[[^\[\]]*\]\(([^()\s]+)"""
)


def content_type(name: str) -> str | None:
    return CONTENT_TYPES.get(PurePosixPath(name).suffix.lower())


def is_remote(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def media_name(written: str, study: "Study") -> str:
    """One name for `a.png`, `media/a.png` and Potato's `/media/a.png`. It never points above the folder."""
    name = normpath("/" + normalize("NFC", written.strip()).replace("\\", "/")).lstrip("/")
    folder = normpath("/" + study.media_directory.replace("\\", "/")).lstrip("/")
    return name.removeprefix(f"{folder}/" if name.startswith(f"{folder}/") else "media/")


def names_in(value: Any) -> Iterator[str]:
    """The files in a media field, which holds one or lists several."""
    for entry in list_of(value) or [value]:
        if isinstance(entry, Mapping):
            entry = next((entry[key] for key in ("url", "src", "path", "text") if key in entry), "")
        if entry:
            yield str(entry)


def named_by(study: "Study", item: ItemLike) -> Iterator[str]:
    for shown in study.instance_display.fields:
        value = item.data.get(shown.key, item.data.get(MEMBERS))
        if shown.type in MEDIA_TYPES:
            yield from names_in(value)
            yield from names_in(item.data.get(shown.display_options.captions_key))
        elif shown.type in ("html", "markdown") and isinstance(value, str):
            yield from embedded_in(value)


def embedded_in(document: str) -> Iterator[str]:
    return (unquote(unescape(match[1] or match[2])) for match in _EMBEDDED.finditer(document))


def named_by_guidelines(study: "Study") -> Iterator[str]:
    pages = (page.content for page in study.pages("instructions"))
    return embedded_in("\n".join([study.annotation_task_description, study.annotation_instructions, *pages]))


def shows_media(study: "Study") -> bool:
    return any(shown.type in (*MEDIA_TYPES, "html", "markdown") for shown in study.instance_display.fields)


def find_media(written: str, study: "Study", source: "Source") -> Path | None:
    name = media_name(written, study)
    found = source.find(f"{study.media_directory}/{name}") or source.find(name)
    return found if found and found.is_file() and content_type(name) else None


@dataclass(frozen=True)
class FoundMedia:
    found: dict[str, Path] = field(default_factory=dict)
    missing: list[Problem] = field(default_factory=list)
    notices: list[Problem] = field(default_factory=list)


def gather_media(study: "Study", source: "Source", items: Iterable[tuple[ItemLike, str, int]]) -> FoundMedia:
    """Only the files that the items or the guidelines name are taken from the study's folder."""
    media, remote = FoundMedia(), list[Problem]()

    def look_for(written: str, file: str, line: int, report: list[Problem]) -> None:
        if is_remote(written):
            message = (
                "Media on other sites is shown as a link. To show it in the page, add the file to the study."
            )
            remote[:] = remote or [Problem(file, line, message)]
        elif found := media.found.get(written) or find_media(written, study, source):
            media.found[written] = found
        elif len(report) < MOST_SHOWN:
            what = f"There is no image, audio or video {written[:200]!r} in {study.media_directory!r}."
            report.append(Problem(file, line, f"{what} Add it, or correct the name."))

    for written in named_by_guidelines(study):
        look_for(written, source.start.file, 0, media.notices)
    for item, file, line in items if shows_media(study) else ():
        for written in named_by(study, item):
            look_for(written, file, line, media.missing)
    others = (page for page in study.phases if page.type != "instructions")
    texts = [*(page.content for page in others), *(question.description for question in study.questions)]
    if written := next(embedded_in("\n".join(texts)), ""):
        message = f"{written[:200]!r} is not shown. Images can be in items and in the guidelines."
        media.notices.append(Problem(source.start.file, 0, message))
    media.notices.extend(remote)
    return media
