"""The items, as a file that can be imported again."""

from collections.abc import Iterator
from typing import Any

from django.db.models import TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from exchange.exporting.scope import Scope, Sheet
from projects.models import Item
from tabular import Field


def items(scope: Scope) -> Sheet:
    keys, stored = scope.project.study.item_properties, scope.project.items.filter(kind=Item.Kind.DATA)
    data_text = Cast("data", TextField())
    found: dict[str, Any] = {keys.id_key: None}
    for page in Scope(scope.project).pages(stored, data_text):
        for _, data in page:
            found |= from_json(data)
    names = list(found)[1:] or [keys.text_key]

    def rows() -> Iterator[list[Any]]:
        for page in scope.pages(stored, "external_id", "text", data_text):
            for _, external_id, text, data in page:
                yield [external_id, *map((from_json(data) or {keys.text_key: text}).get, names)]

    about = {keys.text_key: "The item's main text."}
    fields = [
        Field(name, about=about.get(name, "A field of the item, as it was imported.")) for name in names
    ]
    return Sheet([Field(keys.id_key, about="The item's id: `item` in the other tables."), *fields], rows())
