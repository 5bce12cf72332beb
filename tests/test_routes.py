"""Every route and method, as every kind of person. A new route is covered without anyone remembering it."""

import json
import re
from contextlib import suppress
from functools import cache

import pytest
from django.apps import apps
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404
from django.test import Client, RequestFactory
from django.urls import resolve

from accounts.invitations import invite
from accounts.models import Institution
from accounts.rest.reference import Reader
from accounts.rules import Audience, Can
from accounts.tokens import create_token
from aggregation.reading import fit_now
from exchange.models import Export, Import
from jobs.models import Job
from projects import access, rest
from tests.support import studies
from tests.support.people import person, signed_in, with_token
from tests.support.routes import METHODS, NOT_OFFERED, routes

MISSING = 987654321
SECRET = "Only for the team"
VIEW, EXPORT, MODERATE, MANAGE, SURVEY, ADMINISTER = Can
# Written out here, so that a slip in the product's own table shows. The least trusted come first.
MAY = {
    "stranger": set(),
    "rival": set(),
    "operator": set(),
    "colleague": set(),
    "annotator": set(),
    "analyst": {VIEW, EXPORT},
    "moderator": {VIEW, MODERATE},
    "manager": {VIEW, EXPORT, MODERATE, MANAGE},
    "admin": {VIEW, EXPORT, MODERATE, MANAGE, ADMINISTER},
    "owner": set(Can),
}
OUTSIDERS = ("stranger", "rival", "operator")
# Anything else that anyone may ask for must be added here, on purpose.
PUBLIC = re.compile(r"|accounts/.*|api/(schema/)?|language/|i18n/.*|health.*|metrics/")


@pytest.fixture
def world(make_project, institution, owner):
    project = make_project(items=6, annotation_task_name=SECRET)
    for name in ("ann", "bob", "cy"):
        studies.label(studies.enrol(project, name))
    fit_now(project)
    Job.objects.create(project=project, kind="projects.clone", status="failed")
    Import.objects.create(project=project, kind="items", name="a.csv", requested_by=owner, state="done")
    Export.objects.create(project=project, requested_by=owner, table="annotations", format="csv")
    invite(institution, "new@example.org", "analyst", project_id=project.pk, by=owner)
    create_token(owner, "theirs", [])
    return project


@pytest.fixture
def people(world, institution, owner):
    elsewhere = Institution.objects.create(slug="elsewhere", name="Elsewhere")
    team = ("annotator", "analyst", "moderator", "manager")
    return {
        "owner": owner,
        "stranger": person("stranger"),
        "rival": person("rival", elsewhere, "admin"),
        "operator": person("operator", is_operator=True),
        "colleague": person("colleague", institution),
        "admin": person("admin", institution, "admin"),
        **{role: person(role, institution, "guest", project=world) for role in team},
    }


def refusal(rule, role):
    """The status that this person must get, or None if they are let in."""
    if isinstance(rule, Can):
        return None if rule in MAY[role] else 403 if MAY[role] else 404
    if rule == Audience.INSTITUTION_ADMIN:
        return None if role == "admin" else 404 if role in OUTSIDERS else 403
    return 403 if rule == Audience.OPERATOR and role != "operator" else None


def status_from_view(match, url, method, user):
    """Thousands of refusals are quick only without the middleware and the error page."""
    request = RequestFactory().generic(method, url)
    request.user, request._dont_enforce_csrf_checks = user, True
    try:
        return match.func(request, **match.kwargs).status_code
    except Http404:
        return 404
    except PermissionDenied:
        return 403


def undone(client, method, url, **options):
    with transaction.atomic():
        response = getattr(client, method.lower())(url, **options)
        transaction.set_rollback(True)
    client.cookies.pop("messages", None)
    return response


def seen(response, *own_words):
    body = re.sub(r'value="[A-Za-z0-9]{64}"', "", "" if response.streaming else response.text)
    told = response.get("Location", "") + body
    for word in own_words:
        told = re.sub(rf"(?<![\w.-]){word}(?![\w-])", "", told)
    return response.status_code, told


def test_every_route_declares_its_rule():
    assert len(list(routes())) > 100
    assert not [(route.template, m) for route in routes() for m in METHODS if route.rule(m) is None]


def test_only_the_expected_routes_are_public_and_a_project_is_never_open_to_any_account():
    for route in routes():
        rules = {route.rule(method) for method in METHODS} - {NOT_OFFERED}
        if Audience.PUBLIC in rules:
            assert PUBLIC.fullmatch(route.template), route.template
        if "slug" in route.parts:
            assert all(isinstance(rule, Can) or rule == Audience.ANNOTATOR for rule in rules), route.template
        if "institution" in route.parts:
            assert rules == {Audience.INSTITUTION_ADMIN}, route.template


@pytest.fixture
def roles_looked_up_once(monkeypatch):
    """For a walk that changes nothing, so that the same query is not built thousands of times."""
    look_up = access.project_for

    @cache
    def found(*arguments, **options):
        with suppress(Http404):
            return look_up(*arguments, **options)

    def remembered(*arguments, **options):
        if (result := found(*arguments, **options)) is None:
            raise Http404
        return result

    for module in (access, rest):
        monkeypatch.setattr(module, "project_for", remembered)


def test_everyone_without_the_permission_is_refused(world, people, roles_looked_up_once):
    wrong = []
    for route in routes():
        url = route.url(world.slug, world.institution.slug)
        match = resolve(url)
        for method in METHODS:
            rule = route.rule(method)
            if rule in (Audience.PUBLIC, Audience.ANNOTATOR) or (
                url.startswith("/accounts/") and not route.endpoint
            ):
                continue
            expected = {"nobody": 401 if route.endpoint else 302}
            if rule == NOT_OFFERED:
                expected["owner"] = 405
            else:
                expected |= {role: status for role in MAY if (status := refusal(rule, role))}
            for role, status in expected.items():
                got = status_from_view(match, url, method, people.get(role, AnonymousUser()))
                if got not in (status, 405):
                    wrong.append((method, url, role, got))
    assert not wrong


def test_account_pages_ask_a_visitor_to_sign_in(db):
    for route in routes():
        if route.template.startswith("accounts/") and route.rule("GET") == Audience.SIGNED_IN:
            for method in METHODS:
                assert Client().generic(method, route.url())["Location"].startswith("/accounts/login/")


def test_the_least_trusted_person_with_the_permission_is_let_in(world, people):
    clients, wrong = {role: signed_in(user) for role, user in people.items()}, []
    for route in routes():
        for method in METHODS if route.endpoint else ("GET", "POST"):
            rule = route.rule(method)
            if rule in (NOT_OFFERED, Audience.PUBLIC, Audience.ANNOTATOR):
                continue
            role = next(
                role for role in MAY if not refusal(rule, role) and (role != "stranger" or not route.parts)
            )
            url = route.url(world.slug, world.institution.slug, number=MISSING if route.numbers else 1)
            body = {"content_type": "application/json"} if route.endpoint and method != "GET" else {}
            status = undone(clients[role], method, url, **body).status_code
            if status in (401, 403) or (
                status == 404 and set(route.parts) in ({"slug"}, {"institution"}) and method == "GET"
            ):
                wrong.append((method, url, role, status))
    assert not wrong


def test_a_token_needs_the_scope_and_stays_in_its_project(world, people, make_project):
    reader, bound = with_token(people["owner"], []), with_token(people["owner"], project_id=make_project().pk)
    admins = [
        with_token(people["admin"], set(Can) - {ADMINISTER}),
        with_token(people["admin"], project_id=world.pk),
    ]
    for route in filter(lambda route: route.endpoint, routes()):
        url = route.url(world.slug, world.institution.slug)
        for method in METHODS:
            if isinstance(rule := route.rule(method), Can):
                assert bound.generic(method, url).status_code == 404, url
                assert rule == VIEW or reader.generic(method, url).status_code == 403, url
            elif rule == Audience.INSTITUTION_ADMIN:
                assert [client.generic(method, url).status_code for client in admins] == [403, 403], url


def test_a_foreign_project_or_institution_looks_like_a_missing_one(world, people):
    rival = signed_in(people["rival"])
    for route in routes():
        if {"slug", "institution"} & set(route.parts):
            for method in ("GET", "POST") if route.rule("GET") == Audience.ANNOTATOR else ("GET",):
                names = (world.slug, world.institution.slug)
                foreign = seen(rival.generic(method, route.url(*names)), *names)
                assert foreign == seen(rival.generic(method, route.url("absent", "absent")), "absent"), (
                    route.template
                )
                assert foreign[0] != 200
                assert SECRET not in foreign[1]


def example(reader, schema, number, text):
    """A body that passes validation as far as it can, with the given id wherever an id could go."""
    schema = reader.resolved(schema)
    kind = schema.get("type", "string")
    if "enum" in schema:
        return schema["enum"][0]
    if "properties" in schema:
        return {name: example(reader, part, number, text) for name, part in schema["properties"].items()}
    if "items" in schema:
        return [example(reader, schema["items"], number, text)]
    if "integer" in kind and "maximum" in schema and schema["maximum"] < MISSING:
        return schema.get("minimum", 1)  # a quantity, not an id
    return number if "integer" in kind else text if "string" in kind else False if "boolean" in kind else {}


def everything_stored():
    models = [
        model
        for model in apps.get_models()
        if model._meta.app_label not in ("sessions", "auth", "contenttypes")
    ]
    return {model: set(model.objects.values_list("pk", flat=True)) for model in models}


def test_a_foreign_id_looks_like_a_missing_one_in_an_address_or_a_body(world, people):
    theirs, rival = everything_stored(), people["rival"]
    home = rival.memberships.get().institution
    own = studies.make_project(institution=home, by=rival, slug="own", items=0)
    mine = {
        rival.memberships.get().pk,
        *(
            pk
            for model, pks in everything_stored().items()
            for pk in pks - theirs[model]
            if model.__name__ in ("ProjectMember", "JoinLink")
        ),
    }
    ids = {min(pks) for pks in theirs.values() if pks and isinstance(min(pks), int)} - mine
    assert ids
    client, reader = signed_in(rival), Reader()
    operations = {re.sub(r"{\w+}", "{}", path): spec for path, spec in reader.document["paths"].items()}

    def ask(route, method, number, text, extra):
        url, options = route.url(own.slug, home.slug, number), {}
        if route.endpoint and method != "GET":
            spec = operations["/" + re.sub(r"%\(\w+\)s", "{}", route.template)][method.lower()]
            schema = spec.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
            body = example(reader, schema, number, text) if schema else {}
            options = {"data": json.dumps(body), "content_type": "application/json"}
        elif method == "POST":
            options = {
                "data": {
                    "role": "analyst",
                    "reason": "test",
                    "kind": "pause",
                    **dict.fromkeys(ID_FIELDS, number),
                    **extra,
                }
            }
        response = undone(client, method, url, **options)
        # What is made from a body differs in its times and secrets.
        return (
            response.status_code
            if method != "GET" and not route.numbers and response.status_code < 400
            else seen(response, number, text, *ids)
        )

    for route in routes():
        for method in METHODS if route.endpoint else ("GET", "POST"):
            rule = route.rule(method)
            if (
                rule in (NOT_OFFERED, Audience.PUBLIC, Audience.ANNOTATOR, Audience.OPERATOR)
                or "version" in route.parts
            ):
                continue
            if (method == "GET" and not route.numbers) or "accounts/2fa" in route.template:
                continue
            for extra in [
                {},
                *({"action": action} for action in ACTIONS.get(route.template.split("/")[-2], ())),
            ]:
                missing = ask(route, method, MISSING, "nobody", extra)
                for pk in ids:
                    assert ask(route, method, pk, "ann", extra) == missing, (method, route.template, extra)


# What forms call a row's id, and the buttons of those pages that have several.
ID_FIELDS = ("id", "ids", "item", "enrolment", "annotator", "people", "actions", "one", "preview", "pilot")
ACTIONS = {
    "team": ("role", "remove", "withdraw"),
    "%(institution)s": ("role", "remove", "withdraw"),
    "tokens": ("revoke",),
}
