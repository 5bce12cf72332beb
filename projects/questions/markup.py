"""Researchers' words as HTML. Whatever is not an allowed tag stays text."""

import html
import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import nh3
from django.utils.safestring import SafeString

from projects.questions.values import structured
from tabular.cells import as_text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

TAGS = frozenset(
    """
    a abbr b bdi blockquote br caption center cite code dd del details div dl dt em font h1 h2 h3 h4 h5 h6
    hr i ins kbd li mark ol p pre q s small span strong sub summary sup table tbody td tfoot th thead tr u ul
    """.split()  # noqa: SIM905
)
_ATTRIBUTES = {
    "*": {"dir", "lang", "title"},
    "a": {"href"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan", "scope"},
}
# Potato's way to put an item's field into a question or a label, outside any tag.
_ITEM_FIELD = re.compile(r"\{\{ ?instance_obj((?:\.\w{1,100}|\[[0-9]{1,4}\]){1,8}) ?\}\}(?![^<>]{0,2000}>)")
_ITEM_SLOT = re.compile(r"<!--item([^-]+)-->")
_STRAY_BRACKET = re.compile(rf"<(?!/?(?:{'|'.join(sorted(TAGS))})(?:\s[^<>]*)?/?>)", re.IGNORECASE)
_MEDIA = {
    "img": {"src", "alt"},
    "audio": {"src", "loop"},
    "video": {"src", "loop"},
    "source": {"src", "type"},
}
_RULES: dict[str, Any] = {
    "clean_content_tags": {"script", "style", "title"},
    "url_schemes": {"http", "https", "mailto"},
    "set_tag_attribute_values": {
        "a": {"target": "_blank"},
        "audio": {"controls": ""},
        "video": {"controls": ""},
    },
}
_CLEANER = nh3.Cleaner(tags=set(TAGS), attributes=_ATTRIBUTES, **_RULES)


def sanitised(source: str) -> SafeString:
    """HTML without scripts, styles, forms, or anything that loads from elsewhere."""
    return SafeString(_CLEANER.clean(source))


@lru_cache(maxsize=4096)
def phrase(source: str) -> SafeString:
    """A question or a label: simple tags such as <b> work, and `a<b` or `<unk>` stay as typed."""
    return SafeString(_ITEM_FIELD.sub(r"<!--item\1-->", _cleaned(source)))


def _cleaned(source: str) -> str:
    return sanitised(_STRAY_BRACKET.sub("&lt;", source))


def with_fields(markup: str, data: Mapping[str, Any]) -> str:
    """Fill in the item's fields that phrases name, as text."""

    def field(match: re.Match[str]) -> str:
        value: Any = data
        for key, index in re.findall(r"\.(\w+)|\[([0-9]+)\]", match[1]):
            value = structured(value)
            if isinstance(value, Mapping):
                value = value.get(key or index)
            else:
                value = (
                    value[int(index)]
                    if isinstance(value, list) and index and int(index) < len(value)
                    else None
                )
        return html.escape(as_text(value))

    return _ITEM_SLOT.sub(field, markup)


def plain(source: str) -> str:
    """A phrase without its tags."""
    if "<" not in source:
        return source
    return " ".join(html.unescape(nh3.clean(_cleaned(source), tags=set())).split())


def with_media(source: str, address_of: Callable[[str], str]) -> SafeString:
    """Sanitised HTML that keeps its images, audio and video, as files of the project."""

    def readdressed(tag: str, attribute: str, value: str) -> str:
        return address_of(unquote(value)) if attribute == "src" else value

    allowed = {"tags": {*TAGS, *_MEDIA}, "attributes": _ATTRIBUTES | _MEDIA, **_RULES}
    return SafeString(nh3.clean(source, attribute_filter=readdressed, **allowed))


def markdown(source: str, *, allow_html: bool = False) -> str:
    """HTML that still has to be sanitised."""
    return str(_parser(allow_html).render(source))


@lru_cache(maxsize=256)
def document(source: str) -> SafeString:
    """Instructions or a consent text, written in Markdown or in HTML."""
    return sanitised(as_html(source))


def as_html(source: str) -> str:
    """A document's HTML, which still has to be sanitised."""
    # Markdown would read the indented lines of an HTML file as code.
    return source if source.lstrip().startswith("<") else markdown(source, allow_html=True)


@cache
def _parser(allow_html: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    options = {"html": allow_html}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
