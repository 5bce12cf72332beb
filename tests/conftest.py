import os
import shutil
from itertools import count

import pytest
from django.conf import settings
from django.test import Client
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright

from accounts.models import Institution, User
from tests.support import services, studies
from tests.support.browser import find_chromium, launch
from tests.support.site import Site

hypothesis_settings.register_profile(
    "quick", derandomize=True, max_examples=40, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture
def institution(db):
    return Institution.objects.create(slug="institute", name="Test Institute")


@pytest.fixture
def owner(institution):
    user = User.objects.create_user("owner@example.org", "a-test-password")
    institution.memberships.create(user=user)
    return user


@pytest.fixture
def owner_client(owner):
    client = Client()
    client.force_login(owner)
    return client


@pytest.fixture
def make_project(institution, owner):
    """make_project(items=10, **keys): an open project. The keys are those of a study file."""
    numbers = count(1)

    def make(items=10, **keys):
        keys = {"slug": f"study-{next(numbers)}", "institution": institution, "by": owner} | keys
        return studies.make_project(items=items, **keys)

    return make


@pytest.fixture
def project(make_project):
    return make_project()


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        pytest.skip("Needs Chromium on the PATH, or named in CHROMIUM.")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_page(browser):
    """new_page(**context_options): a tab with its own cookies. Script errors and CSP breaches fail."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", note)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(live_server, new_page):
    """A tab whose relative addresses lead to this test's database."""
    return new_page(base_url=live_server.url)


@pytest.fixture
def owner_page(page, owner_client, live_server):
    name = settings.SESSION_COOKIE_NAME
    page.context.add_cookies(
        [{"name": name, "value": owner_client.cookies[name].value, "url": live_server.url}]
    )
    return page


@pytest.fixture(scope="session")
def postgres_url():
    if not services.postgres_folder():
        pytest.skip("Needs PostgreSQL's server programs.")
    with services.postgres() as url:
        yield url


@pytest.fixture
def redis_url():
    if not shutil.which("redis-server"):
        pytest.skip("Needs redis-server.")
    with services.redis() as url:
        yield url


@pytest.fixture
def site(tmp_path, request):
    """An empty site in its own processes: on PostgreSQL and Celery if the suite runs on PostgreSQL."""
    if not os.environ.get("DATABASE_URL"):
        return Site(tmp_path / "home")
    database = services.new_database(request.getfixturevalue("postgres_url"))
    return Site(tmp_path / "home", database, request.getfixturevalue("redis_url"))
