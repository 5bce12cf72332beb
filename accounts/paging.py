from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

ROWS = 25


def as_id(given: str) -> int:
    """A number from a request. Anything else is 0, which no row has."""
    return int(given) if given.isascii() and given.isdigit() and len(given) < 19 else 0


def page_by_id(request: HttpRequest, rows: QuerySet[Any], *, newest_first: bool = False) -> dict[str, Any]:
    """The context for a list and its pagination. Any page of a million rows costs what the first does."""
    backwards = "before" in request.GET
    edge = as_id(request.GET.get("before" if backwards else "after", "")) or None
    falling = newest_first != backwards
    if edge is not None:
        rows = rows.filter(pk__lt=edge) if falling else rows.filter(pk__gt=edge)
    found = list(rows.order_by("-pk" if falling else "pk")[: ROWS + 1])
    page, more = found[:ROWS], len(found) > ROWS
    if backwards:
        page.reverse()

    def link(key: str, row: Any) -> str:
        query = request.GET.copy()
        for old in ("before", "after"):
            query.pop(old, None)
        query[key] = str(row.pk)
        return f"?{query.urlencode()}"

    earlier, later = (more, edge is not None) if backwards else (edge is not None, more)
    return {
        "rows": page,
        "previous_url": link("before", page[0]) if page and earlier else "",
        "next_url": link("after", page[-1]) if page and later else "",
    }
