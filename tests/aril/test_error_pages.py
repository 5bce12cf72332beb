import pytest
from django.test import Client

from aril import error_pages
from tests.support.browser import assert_accessible


def test_a_missing_page_is_explained_in_the_browsers_language(new_page, live_server):
    page = new_page(locale="ar")
    assert page.goto(f"{live_server.url}/nowhere/").status == 404
    assert page.inner_text("h1") == "الصفحة غير موجودة"
    assert_accessible(page)


@pytest.mark.django_db
def test_an_expired_form_says_that_nothing_was_saved():
    response = Client(enforce_csrf_checks=True).post("/language/", headers={"Accept-Language": "hi"})
    assert response.status_code == 403
    assert "कुछ भी सेव नहीं हुआ।" in response.text


def test_the_page_for_a_server_error_needs_no_database(rf):
    response = error_pages.server_error(rf.get("/"))
    assert response.status_code == 500
    assert "may not have been saved" in response.text
