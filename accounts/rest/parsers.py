from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser
from rest_framework.utils import json

DEEPEST = 64


def check_storable(value: Any, depth: int = 0) -> None:
    if depth > DEEPEST:
        raise ValueError(f"it is nested more than {DEEPEST} deep")
    if isinstance(value, str):
        if b"\0" in value.encode():
            raise ValueError("it holds a NUL character")
    elif isinstance(value, float) and abs(value) == float("inf"):
        raise ValueError("a number is too large")
    elif isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            check_storable(inner, depth + 1)


class BoundedJson(JSONParser):
    """Refuses what is too large, and what a database could not store."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(settings.API_LARGEST_JSON + 1)
        if len(body) > settings.API_LARGEST_JSON:
            raise RequestDataTooBig
        try:
            data = json.loads(body)
            check_storable(data)
        except (ValueError, RecursionError) as error:
            raise ParseError(f"The body is not usable JSON: {error}.") from error
        return data
