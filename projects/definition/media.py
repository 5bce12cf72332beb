"""The media files that a study's items name, and where they are in its folder."""

import re
from collections.abc import Iterator, Mapping
from html import unescape
from pathlib import Path, PurePosixPath
from posixpath import normpath
from typing import TYPE_CHECKING, Any
from unicodedata import normalize
from urllib.parse import unquote

from projects.definition.items import MEDIA_TYPES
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
_EMBEDDED = re.compile(r"""\bsrc=["']([^"']+)["']|!\[[^\[\]]*\]\(([^()\s]+)""")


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
    for field in study.instance_display.fields:
        value = item.data.get(field.key, item.data.get(MEMBERS))
        if field.type in MEDIA_TYPES:
            yield from names_in(value)
            yield from names_in(item.data.get(field.display_options.captions_key))
        elif field.type in ("html", "markdown") and isinstance(value, str):
            yield from (unquote(unescape(match[1] or match[2])) for match in _EMBEDDED.finditer(value))


def shows_media(study: "Study") -> bool:
    return any(field.type in (*MEDIA_TYPES, "html", "markdown") for field in study.instance_display.fields)


def find_media(written: str, study: "Study", source: "Source") -> Path | None:
    name = media_name(written, study)
    found = source.find(f"{study.media_directory}/{name}") or source.find(name)
    return found if found and found.is_file() and content_type(name) else None
