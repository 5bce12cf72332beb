"""Questions as HTML. Templates draw what can be remembered; the item's own words are put in here."""

from collections.abc import Callable, Iterable
from html import escape
from string import ascii_uppercase

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from projects.questions.base import Question, View
from projects.questions.bws import MEMBERS, BestWorst
from projects.questions.markup import phrase
from projects.questions.multirate import Multirate
from projects.questions.pairwise import Pairwise
from projects.questions.shown import STAND_IN, TEXT_SLOT, words_of
from projects.questions.values import ItemLike, PlainItem

# Draws one thing under comparison, given the item's field that it came from and its content.
Show = Callable[[str, str], str]
Order = tuple[str, ...] | None
_ROW = "<!--row-->"


def as_text(key: str, content: str) -> str:
    return f'<div class="item-text" dir="auto">{escape(content)}</div>'


def draw(question: Question, view: View, logic: str, error: str | None, mark_optional: bool) -> SafeString:
    context = {
        "q": question,
        "id": question.html_id,
        "field": question.field(),
        "logic": logic,
        "error": error,
        "optional": mark_optional and not question.required,
    }
    return SafeString(render_to_string(question.template, context | question.context(view)))


def outline(question: Question, item: ItemLike | None, order: Order) -> tuple[int, Order] | None:
    """All that an unanswered question's HTML depends on besides the item's words: a count and an order.

    None if there is more, so that it cannot be remembered.
    """
    if isinstance(question, Multirate):
        return len(question.rows(item)), None
    if isinstance(question, BestWorst):
        members = list(question.members(item))
        return len(members), order and tuple(str(members.index(name)) for name in order)
    return None if question.needs_item and not isinstance(question, Pairwise) else (0, order)


def stand_in(question: Question, count: int) -> PlainItem:
    """An item with that many rows or members, whose words are slots."""
    entries = [{"id": str(n), "text": STAND_IN} for n in range(count)]
    return PlainItem("", "", dict.fromkeys((*question.item_fields, MEMBERS), entries))


def filled(html: str, question: Question, item: ItemLike | None, order: Order) -> str:
    """Remembered HTML with this item's rows, in this person's order."""
    if not isinstance(question, Multirate):
        return html
    start, *drawn, end = html.split(_ROW) if question.rows(item) else (html, "")
    rows = {
        row.name: part.replace(TEXT_SLOT, row.shown)
        for row, part in zip(question.rows(item), drawn, strict=True)
    }
    return "".join([start, *(rows[name] for name in order or rows), end])


def with_text(html: str, text: str) -> SafeString:
    # HTML parsers turn a bare CR into LF and drop a NUL, which would shift every later offset.
    exact = escape(text).replace("\r", "&#13;").replace("\0", "\ufffd")
    return SafeString(html.replace(TEXT_SLOT, exact, 1))


def exhibit(question: Pairwise | BestWorst, item: ItemLike | None, order: Order, show: Show) -> SafeString:
    """The things that a question compares, in the order that this person sees."""
    if isinstance(question, BestWorst):
        members = question.members(item)
        shown = zip(ascii_uppercase, order or members, strict=False)
        return cards(((letter, show(question.items_key, members[name])) for letter, name in shown), "bws")
    keys = question.fields or (question.items_key,) * 2
    sides = [show(key, words_of(side)[1]) for key, side in zip(keys, question.sides(item), strict=False)]
    names = map(phrase, question.side_names)
    return cards(zip(names, sides[::-1] if question.is_swapped(order) else sides, strict=False), "pairwise")


def cards(named: Iterable[tuple[str, str]], kind: str) -> SafeString:
    entries = "".join(f'<li><b class="exhibit-name">{name}</b>{body}</li>' for name, body in named)
    return SafeString(f'<ol class="exhibit exhibit-{kind}">{entries}</ol>' if entries else "")
