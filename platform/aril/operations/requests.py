"""What surrounds every request. It is on the annotator's path, so it makes no query."""

import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.http import HttpRequest, HttpResponseBase

from aril.operations.logs import method_of, route_of

Respond = Callable[[HttpRequest], HttpResponseBase]

log = logging.getLogger(__name__)


def observing(respond: Respond) -> Respond:
    if connections[DEFAULT_DB_ALIAS].vendor == "postgresql":
        respond = _reconnecting(respond)
    if settings.METRICS_TOKEN or log.isEnabledFor(logging.INFO):
        respond = _timed(respond)
    return respond


def _reconnecting(respond: Respond) -> Respond:
    from psycopg import OperationalError

    def with_live_connection(request: HttpRequest) -> HttpResponseBase:
        database = connections[DEFAULT_DB_ALIAS]
        if database.connection is not None:
            try:
                # A server that has restarted left its farewell, and then the end of the stream, to be read.
                database.connection.pgconn.consume_input()
                database.connection.pgconn.consume_input()
            except OperationalError:
                database.close()
        return respond(request)

    return with_live_connection


def _timed(respond: Respond) -> Respond:
    from aril.operations.metrics import count_request

    def timed(request: HttpRequest) -> HttpResponseBase:
        began = time.perf_counter()
        response = respond(request)
        seconds, status = time.perf_counter() - began, response.status_code
        count_request(method_of(request), route_of(request), status, seconds)
        facts = {"milliseconds": round(1000 * seconds, 1)}
        log.info("Answered.", extra={"request": request, "status_code": status, "facts": facts})
        return response

    return timed
