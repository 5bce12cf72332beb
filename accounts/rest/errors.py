"""Every failure has one shape: {"error": {"code", "message", "details": [{"field", "message", "line"}]}}."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.core.exceptions import PermissionDenied, RequestDataTooBig, SuspiciousOperation
from django.http import Http404
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from accounts.errors import Refusal

NOT_FOUND = "There is nothing at this address, or it is not yours to see."


class ErrorDetailSerializer(serializers.Serializer[Any]):
    field = serializers.CharField(required=False, help_text="The field or file at fault.")
    line = serializers.IntegerField(required=False)
    message = serializers.CharField()


class ErrorBodySerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()
    details = ErrorDetailSerializer(many=True)


class ErrorSerializer(serializers.Serializer[Any]):
    error = ErrorBodySerializer()


class Invalid(ValueError):
    """A request that cannot be right, whatever the state of things."""

    def __init__(self, message: str, details: Iterable[dict[str, Any]] = ()) -> None:
        super().__init__(message)
        self.details = list(details)


def error_body(code: str, message: str, details: Iterable[dict[str, Any]] = ()) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, "details": list(details)}}


def flatten(detail: Any, *path: str) -> Iterator[dict[str, Any]]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from flatten(inner, *path, *(() if key == "non_field_errors" else (str(key),)))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from flatten(inner, *path, *(() if isinstance(inner, str) else (str(index),)))
    else:
        yield ({"field": ".".join(path)} if path else {}) | {"message": str(detail)}


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        return Response(error_body(error.code, str(error), ({"message": why} for why in error.reasons)), 409)
    if isinstance(error, Invalid):
        return Response(error_body("invalid", str(error), error.details), 400)
    if isinstance(error, RequestDataTooBig):
        return Response(error_body("too_large", "The request is too large. Send less at a time."), 413)
    if isinstance(error, (SuspiciousOperation, *getattr(context["view"], "refusals", ()))):
        return Response(error_body("invalid", str(error)), 400)
    if isinstance(error, Http404):
        error = exceptions.NotFound(NOT_FOUND)
    elif isinstance(error, PermissionDenied):
        error = exceptions.PermissionDenied(str(error) or None)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.APIException):
        details = list(flatten(error.detail))
        message = " ".join(": ".join(detail.values()) for detail in details[:10])
        shown = details if isinstance(error, exceptions.ValidationError) else []
        response.data = error_body(error.default_code, message, shown)
    return response
