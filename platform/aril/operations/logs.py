"""Log lines that hold nothing about a person.

Addresses hold join tokens and platform ids, and an error's text may quote an answer. So a request is named
by its route, and an error by its type and place.
"""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from jobs.faults import cause_of

_OF_REQUESTS = {
    "django.security.csrf": "A form was refused, because its token or origin was wrong.",
    "django.security.DisallowedHost": "A request named another host. Check ARIL_URL and ARIL_OTHER_HOSTS.",
}


def route_of(request: HttpRequest) -> str:
    return f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"


def method_of(request: HttpRequest) -> str:
    usual = ("GET", "POST", "HEAD", "PUT", "PATCH", "DELETE", "OPTIONS")
    return request.method if request.method in usual else "OTHER"


class Discreet(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self.as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        if settings.DEBUG:
            return super().format(record)
        entry: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": _message(record),
        }
        if isinstance(request := getattr(record, "request", None), HttpRequest):
            entry |= {"method": method_of(request), "route": route_of(request)}
        if status := getattr(record, "status_code", None):
            entry["status"] = status
        entry |= getattr(record, "facts", {})
        error = record.exc_info and record.exc_info[1]
        if error:
            entry["error"] = cause_of(error)
        stack = _stack(error) if error and not record.name.startswith("django.security") else []
        if self.as_json:
            return json.dumps(entry | ({"stack": stack} if stack else {}))
        words = (str(value) if n < 4 else f"{key}={value}" for n, (key, value) in enumerate(entry.items()))
        return "\n  ".join([" ".join(words), *stack])


def _message(record: logging.LogRecord) -> str:
    if record.name.startswith(("django.request", "django.security")):
        return _OF_REQUESTS.get(record.name, "A request failed.")
    if not isinstance(record.msg, str):
        return type(record.msg).__name__
    if record.args and isinstance(record.args, tuple):
        return record.msg % tuple(
            cause_of(arg) if isinstance(arg, BaseException) else arg for arg in record.args
        )
    return record.msg


def _stack(error: BaseException) -> list[str]:
    steps = traceback.walk_tb(error.__traceback__)
    return [f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}" for frame, line in steps]
