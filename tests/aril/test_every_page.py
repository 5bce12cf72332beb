"""Every staff page that a plain address or a link leads to. A new page is covered without being listed."""

import re
from html import unescape
from urllib.parse import urljoin, urlsplit

from django.urls import resolve, reverse

from aggregation.reading import fit_now
from tests.support.browser import assert_accessible
from tests.support.crowds import divided_study
from tests.support.routes import routes

PHONE = {"width": 360, "height": 740}
NOT_FOR_STAFF = ("/study/", "/join/", "/static/")


def pages_from(client, addresses):
    """One address for each route that answers with a whole page."""
    tried = set()
    for address in addresses:
        if address.startswith(NOT_FOR_STAFF) or (route := resolve(urlsplit(address).path).route) in tried:
            continue
        response = client.get(address)
        if (
            response.status_code == 200
            and not response.streaming
            and response.content.count(b"<html", 0, 200)
        ):
            tried.add(route)
            links = map(unescape, re.findall(r'<a [^>]*href="(/[^"]*)"', response.text))
            addresses += [urljoin(address, link) for link in links]
            yield address


def test_every_page_is_accessible_and_fits_a_phone(
    make_project, institution, owner, owner_client, owner_page
):
    institution.memberships.update(role="admin")
    owner.is_operator = True
    owner.save()
    project, *_ = divided_study(make_project)
    fit_now(project)
    plain = (
        route for route in routes() if set(route.parts) <= {"slug", "institution"} and not route.endpoint
    )
    addresses = list(pages_from(owner_client, [route.url(project.slug, institution.slug) for route in plain]))
    assert len(addresses) > 40

    faults = []
    owner_page.set_viewport_size(PHONE)
    for number, address in enumerate([*addresses, sign_in := reverse("account_login")]):
        if address == sign_in:
            owner_page.context.clear_cookies()
        # The themes differ only in their tokens, so the pages share the two between them.
        owner_page.emulate_media(color_scheme=("light", "dark")[number % 2])
        owner_page.goto(address)
        if owner_page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            faults.append(f"{address} scrolls sideways on a phone.")
        try:
            assert_accessible(owner_page)
        except AssertionError as fault:
            faults.append(str(fault))
    assert not faults, "\n".join(faults)
