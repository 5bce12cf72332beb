"""The OpenAPI document, and the page that shows it. Both are made once in each process."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer
from markdown_it import MarkdownIt

from accounts.rules import Audience, declare

Schema = dict[str, Any]
DEEPEST = 3


@cache
def document() -> bytes:
    generator: Any = SchemaGenerator
    renderer: Any = OpenApiJsonRenderer()
    with translation.override("en"):
        return bytes(renderer.render(generator().get_schema(public=True), renderer_context={}))


class Reader:
    def __init__(self) -> None:
        self.document = json.loads(document())
        self.markdown = MarkdownIt("commonmark", {"html": False})

    def resolved(self, schema: Schema) -> Schema:
        if "$ref" in schema:
            return self.resolved(self.document["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
        inner = schema.get("allOf") or schema.get("oneOf")
        return (
            self.resolved(inner[0]) | {k: v for k, v in schema.items() if k == "description"}
            if inner
            else schema
        )

    def words(self, text: str) -> SafeString:
        return SafeString(self.markdown.renderInline(text))

    def row(self, name: str, schema: Schema, required: bool, about: str = "") -> Schema:
        kinds = schema.get("type", "any")
        choices = schema.get("enum") or schema.get("items", {}).get("enum") or ()
        return {
            "name": name,
            "type": " or ".join(kinds) if isinstance(kinds, list) else schema.get("format", kinds),
            "choices": [choice for choice in choices if choice],
            "required": required,
            "about": self.words(about or schema.get("description", "")),
        }

    def fields(self, schema: Schema, path: str = "") -> Iterator[Schema]:
        schema = self.resolved(schema)
        if "items" in schema:
            yield from self.fields(schema["items"], f"{path.removesuffix('.')}[].")
        for name, field in schema.get("properties", {}).items():
            yield self.row(path + name, self.resolved(field), name in schema.get("required", ()))
            if path.count(".") < DEEPEST:
                yield from self.fields(field, f"{path}{name}.")

    def body(self, part: Schema) -> list[Schema]:
        return [
            row for kind in list(part.get("content", {}).values())[:1] for row in self.fields(kind["schema"])
        ]

    def operation(self, path: str, method: str, spec: Schema) -> Schema:
        summary, _, rest = spec["description"].partition("\n\n")
        queries = (each for each in spec.get("parameters", ()) if each["in"] == "query")
        return {
            "id": spec["operationId"],
            "path": path,
            "method": method.upper(),
            "summary": self.words(summary),
            "about": self.words(rest),
            "query": [
                self.row(q["name"], q["schema"], q.get("required", False), q.get("description", ""))
                for q in queries
            ],
            "body": self.body(spec.get("requestBody", {})),
            "body_type": next(iter(spec.get("requestBody", {}).get("content", ())), ""),
            "replies": [
                (code, self.body(reply)) for code, reply in spec["responses"].items() if code < "400"
            ],
        }


@cache
def operations() -> SafeString:
    reader, by_tag = Reader(), defaultdict(list)
    for path, methods in reader.document["paths"].items():
        for method, spec in methods.items():
            by_tag[spec["tags"][0]].append(reader.operation(path, method, spec))
    return render_to_string("accounts/operations.html", {"tags": sorted(by_tag.items())})


@declare(Audience.PUBLIC)
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(document(), "application/json")


@declare(Audience.PUBLIC)
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/reference.html", {"operations": operations()})
