"""schemathesis against the OpenAPI document, on a project that has something of everything."""

import json
import os
from contextlib import suppress

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given
from hypothesis import settings as hypothesis_settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from accounts.rest.reference import document
from accounts.rules import Can
from accounts.tokens import create_token
from aggregation.reading import fit_now
from tests.support import studies

EXAMPLES = int(os.environ.get("ARIL_FUZZ_EXAMPLES", "2"))


@pytest.fixture
def application():
    """The site, keeping the test's connection open between requests as Django's own client does."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def test_no_request_causes_a_server_error(application, make_project, owner, settings):
    settings.API_REQUESTS_A_MINUTE = 10**9
    project = make_project(items=6)
    for _ in range(3):
        studies.label(studies.enrol(project))
    fit_now(project)
    owner.memberships.update(role="admin")
    type(owner).objects.update(is_operator=True)
    headers = {"Authorization": f"Bearer {create_token(owner, 'fuzz', Can)[1]}"}
    schema = schemathesis.openapi.from_dict(json.loads(document()))
    schema.app, known, statuses, failures = (
        application,
        {"slug": project.slug, "institution": "institute"},
        set(),
        {},
    )

    def try_out(operation, mode):
        @hypothesis_settings(
            max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        )
        @given(operation.as_strategy(generation_mode=mode))
        def send(case):
            # Real addresses, or nearly every request would stop at a 404.
            for name, value in case.path_parameters.items():
                is_small = isinstance(value, int) and abs(value) < 10**6
                case.path_parameters[name] = known.get(name, 1 if is_small else value)
            with transaction.atomic():
                status = case.call(app=application, headers=headers, base_url="http://localhost").status_code
                transaction.set_rollback(True)
            statuses.add(status)
            if status >= 500:
                failures[operation.label] = (case.path_parameters, case.query, case.body)

        with suppress(Unsatisfiable):
            send()

    for found in schema.get_all_operations():
        operation = found.ok()
        try_out(operation, GenerationMode.POSITIVE)
        if operation.body or EXAMPLES > 2:
            try_out(operation, GenerationMode.NEGATIVE)
    assert not failures
    assert {200, 201, 400} <= statuses
