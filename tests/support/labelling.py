"""A tab on the item page, without a browser: it posts the form that it was last shown."""

import re
from html import unescape

from assignment.flow import url_of
from projects.models import Item
from tests.support.studies import client_of


class Tab:
    def __init__(self, enrolment, *, htmx=True, trusted=True):
        self.enrolment, self.htmx = enrolment, htmx
        self.client = client_of(enrolment, trusted=trusted)
        self.url = url_of(enrolment)
        self.open()

    def open(self, **query):
        return self.read(self.client.get(self.url, query))

    def post(self, **fields):
        headers = {"HX-Request": "true"} if self.htmx else {}
        return self.read(self.client.post(self.url, {"_ticket": self.ticket} | fields, headers=headers))

    def answer(self, tone="kind", **fields):
        return self.post(**{"q.tone": tone}, **fields)

    def read(self, response):
        self.response = response
        if onward := response.get("HX-Redirect") or response.get("Location"):
            self.url = onward
            self.open()
        elif response.status_code != 204:
            self.html = unescape(response.text)
        self.enrolment.refresh_from_db()
        return response

    def find(self, pattern):
        found = re.search(pattern, self.html, re.DOTALL)
        return found and found[1]

    @property
    def ticket(self):
        return self.find(r'name="_ticket" value="([^"]+)"')

    @property
    def text(self):
        return self.find(r'class="item-text"[^>]*>(.*?)</div>')

    @property
    def heading(self):
        return self.find(r"<h1[^>]*>(.*?)</h1>")


def add_special(project, kind, count, expected="rude"):
    """Items whose text starts with their kind, and whose explanation starts with "Because"."""
    return Item.objects.bulk_create(
        Item(
            project=project,
            kind=kind,
            external_id=f"{kind}-{n}",
            text=f"{kind} {n}",
            expected={"tone": expected} if expected else None,
            explanation=f"Because of {kind} {n}.",
        )
        for n in range(1, count + 1)
    )


def open_in(page, live_server, enrolment):
    """Show the person's page in a browser, with its scripts running."""
    cookies = client_of(enrolment).cookies.values()
    page.context.add_cookies([{"name": c.key, "value": c.value, "url": live_server.url} for c in cookies])
    page.goto(live_server.url + url_of(enrolment))
    return page
