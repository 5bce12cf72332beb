"""An item as HTML. This runs for every item shown, so it joins strings rather than rendering templates."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from html import escape, unescape
from itertools import takewhile
from string import ascii_uppercase
from typing import Any

from django.utils.safestring import SafeString
from django.utils.translation import gettext

from projects.definition import Study
from projects.definition.items import MEDIA_TYPES, DisplayField
from projects.definition.media import is_remote, names_in
from projects.questions import ItemLike
from projects.questions.bws import MEMBERS, BestWorst
from projects.questions.drawing import as_text, cards, exhibit
from projects.questions.markup import as_html, markdown, phrase, with_media
from projects.questions.multirate import Multirate
from projects.questions.pairwise import Pairwise
from projects.questions.shown import as_line, as_lines, words_of
from projects.questions.span import Span
from projects.questions.values import list_of, structured

# The address of a media file that an item names.
MediaUrl = Callable[[str], str]
_REMOTE_IMAGE = re.compile(r"""<img\s[^<>]{0,2000}?src=["'](https?://[^"'<>]+)["'][^<>]*>""", re.IGNORECASE)
_SPEAKER = re.compile(r"([^\n:]{1,40}):\s+(.*)", re.DOTALL)


def fields_shown(study: Study) -> tuple[DisplayField, ...]:
    usual = (study.item_properties.context_key, study.item_properties.text_key)
    return study.instance_display.fields or tuple(DisplayField(key=key) for key in usual if key)


class Display:
    """Draws a study's items. Build it once and keep it."""

    def __init__(self, study: Study, media_url: MediaUrl) -> None:
        self.study, self.media_url = study, media_url
        keys = study.item_properties
        self.fields = fields_shown(study)
        self.document = lru_cache(maxsize=64)(self._document)
        self._by_key = {field.key: field for field in self.fields}
        self._comparing = [q for q in study.questions if isinstance(q, Pairwise | BestWorst)]
        # What a question shows itself is not shown twice. A marked text stays above any earlier question.
        self._in_questions = {
            key for q in study.questions if isinstance(q, Multirate) for key in q.item_fields
        }
        for span in takewhile(lambda q: isinstance(q, Span) and not q.display_logic, study.questions):
            key = next(iter(span.item_fields), keys.text_key)
            if key in self._by_key and self._by_key[key].type == "text":
                self._in_questions.add(key)

    def render(self, item: ItemLike, *, alone: bool = False) -> SafeString:
        """The item above its questions or, `alone`, with the parts that the questions would have shown."""
        compared = {q.item_fields: q for q in self._comparing if isinstance(q, BestWorst) or q.sides(item)}
        skipped = {key for keys in compared for key in keys} | (set() if alone else self._in_questions)
        if compared and MEMBERS in item.data:
            skipped.add(self.study.item_properties.text_key)
        parts = [self._field(field, item) for field in self.fields if field.key not in skipped]
        if alone:
            parts += [exhibit(question, item, None, self.show) for question in compared.values()]
        if not any(parts):
            return SafeString("")
        across = " item-across" if self.study.instance_display.layout.direction == "horizontal" else ""
        return SafeString(f'<div class="item{across}">{"".join(parts)}</div>')

    def show(self, key: str, content: str) -> str:
        """One of the things that a question compares, drawn as the display draws that field."""
        field = self._by_key.get(key)
        if field is None or field.type == "pairwise":
            return as_text(key, content)
        return self._body(field, content, {})

    def _document(self, source: str) -> SafeString:
        """Guidelines, whose images and clips are the project's media."""
        return self._with_media(as_html(source))

    def _field(self, field: DisplayField, item: ItemLike) -> str:
        value = item.data.get(field.key)
        if value is None and field.key == self.study.item_properties.text_key:
            value = item.text
        if value is None or value == "":
            return ""
        if isinstance(value, Mapping):
            # PostgreSQL does not keep the order of a mapping, but the item's text does.
            value = dict(sorted(value.items(), key=lambda pair: f"\n{item.text}".find(f"\n{pair[0]}: ")))
        body, options = self._body(field, value, item.data), field.display_options
        if options.max_height and field.type not in MEDIA_TYPES:
            name = escape(field.label or field.key)
            body = f'<div class="item-scroll" tabindex="0" role="group" aria-label="{name}">{body}</div>'
        if options.collapsible:
            state = "" if options.collapsed_by_default else " open"
            summary = f"<summary>{phrase(field.label or field.key)}</summary>"
            return f'<details class="item-field"{state}>{summary}{body}</details>'
        is_context = (
            not self.study.instance_display.fields and field.key != self.study.item_properties.text_key
        )
        classes = "item-field" + " item-context" * is_context
        return f'<div class="{classes}">{_heading(phrase(field.label))}{body}</div>'

    def _body(self, field: DisplayField, value: Any, data: Mapping[str, Any]) -> str:
        if field.type in MEDIA_TYPES:
            return "".join(self._media(field, name, data) for name in names_in(value))
        if field.type == "dialogue":
            return _dialogue(field, structured(value))
        if field.type == "spreadsheet" and (table := _table(structured(value), field.label or field.key)):
            return table
        if field.type == "pairwise":
            sides = (
                list(named.values()) if isinstance(named := structured(value), Mapping) else list_of(value)
            )
            names = [
                *map(phrase, field.display_options.labels),
                *ascii_uppercase[len(field.display_options.labels) :],
            ]
            return cards(
                zip(names, (as_text("", words_of(side)[1]) for side in sides or [value]), strict=False),
                "pairwise",
            )
        if isinstance(value, Mapping):
            rows = (
                _heading(escape(key)) + self._text(field, as_lines(entry)) for key, entry in value.items()
            )
            return "".join(f'<div class="item-field">{row}</div>' for row in rows)
        if isinstance(value, list):
            style = self.study.list_as_text
            classes = f"item-list item-{style.text_list_prefix_type}"
            classes += " item-across" * style.horizontal + " item-shaded" * style.alternating_shading
            entries = "".join(f"<li>{self._text(field, as_line(entry))}</li>" for entry in value)
            return f'<ol class="{classes}">{entries}</ol>'
        return self._text(field, as_lines(value))

    def _media(self, field: DisplayField, name: str, data: Mapping[str, Any]) -> str:
        options, url = field.display_options, escape(self.media_url(name))
        words = escape(str(data.get(options.alt_key) or options.alt_text or field.label))
        if is_remote(name):
            return f"<p>{_link(name)}</p>"
        if field.type in ("image", "gallery"):
            words = words or gettext("The image to judge")
            image = f'<img src="{url}" alt="{words}">'
            return f'<a class="item-image" href="{url}" target="_blank">{image}</a>'
        captions = data.get(options.captions_key)
        track = (
            f'<track kind="captions" src="{escape(self.media_url(str(captions)))}" default>'
            if captions
            else ""
        )
        more = " loop" * options.loop + (f' aria-label="{words}"' if words else "")
        player = f'<{field.type} src="{url}" controls playsinline preload="auto"{more}>{track}</{field.type}>'
        purpose = gettext("Play or pause")
        key = f'<kbd class="js-only" title="{purpose}">p</kbd>'
        return f'<div class="item-player">{player}{key}</div>'

    def _text(self, field: DisplayField, text: str) -> str:
        if field.type == "markdown":
            return f'<div class="item-rich" dir="auto">{self._with_media(markdown(text))}</div>'
        if field.type == "html":
            return f'<div class="item-rich" dir="auto">{self._with_media(text)}</div>'
        if field.type == "code":
            lines = "".join(f"<span>{escape(line)}\n</span>" for line in text.rstrip("\n").split("\n"))
            numbered = " item-numbered" * field.display_options.show_line_numbers
            return f'<pre class="item-code{numbered}"><code>{lines}</code></pre>'
        return as_text(field.key, text)

    def _with_media(self, html: str) -> SafeString:
        return with_media(_REMOTE_IMAGE.sub(lambda image: _link(unescape(image[1])), html), self.media_url)


def _heading(label: str) -> str:
    return f'<div class="item-label"><bdi>{label}</bdi></div>' if label else ""


def _link(address: str) -> str:
    """Pages load nothing from other hosts, so that those hosts learn nothing about annotators."""
    words = gettext("Open the file on another site")
    return f'<a href="{escape(address)}" target="_blank" rel="noopener noreferrer">{words}</a>'


def _table(value: Any, name: str) -> str:
    """Rows as lists or as mappings, alone or under `rows` beside their `headers`."""
    headers, rows = (value.get("headers"), value.get("rows")) if isinstance(value, Mapping) else (None, value)
    if not isinstance(rows, list) or not all(isinstance(row, list | Mapping) for row in rows):
        return ""
    headers = list_of(headers) or list(
        dict.fromkeys(key for row in rows if isinstance(row, Mapping) for key in row)
    )
    lines = ["".join(f"<th>{escape(str(header))}</th>" for header in headers)] if headers else []
    for row in rows:
        cells = [row.get(str(header)) for header in headers] if isinstance(row, Mapping) else row
        lines.append("".join(f'<td dir="auto">{escape(as_lines(cell))}</td>' for cell in cells))
    table = f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table>"
    return f'<div class="item-rich" tabindex="0" role="group" aria-label="{escape(name)}">{table}</div>'


def _dialogue(field: DisplayField, value: Any) -> str:
    options, speakers, turns = field.display_options, dict[str, int](), list[str]()
    for turn in value if isinstance(value, list) else filter(str.strip, as_lines(value).split("\n")):
        if isinstance(turn, Mapping):
            speaker = str(turn.get(options.speaker_key) or turn.get("role") or "")
            words = as_lines(turn.get(options.text_key) or words_of(turn)[1])
        else:
            named = _SPEAKER.fullmatch(str(turn))
            speaker, words = (named[1], named[2]) if named else ("", str(turn))
        voice = speakers.setdefault(speaker, len(speakers)) if speaker else len(turns)
        turns.append(
            f'<li class="item-voice-{voice % 2}">{_heading(escape(speaker))}{as_text("", words)}</li>'
        )
    return f'<ol class="item-dialogue{" item-number" * options.show_turn_numbers}">{"".join(turns)}</ol>'
