import csv

import pytest
from playwright.sync_api import expect

from exchange.exporting.scope import Scope
from exchange.exports import export_to_folder
from tests.support.browser import assert_accessible
from tests.support.labelling import open_in
from tests.support.studies import enrol

QUESTIONS = {
    "radio": {"labels": ["kind", "rude"]},
    "likert": {"size": 5, "min_label": "Poor", "max_label": "Good"},
    "multirate": {"options": ["clear", "true"], "labels": ["no", "partly", "yes"]},
    "rubric_eval": {"criteria": [{"name": "style", "weight": 3}, {"name": "depth", "weight": 1}]},
    "pairwise": {"items_key": "replies"},
    "bws": {"items_key": "words"},
    "ranking": {"labels": ["speed", "price", "looks"]},
    "multiselect": {"labels": ["sport", "food", "travel"]},
    "span": {"labels": ["person", "place"]},
    "slider": {"min_value": 0, "max_value": 100},
    "number": {"min": 0, "max": 99},
    "soft_label": {"labels": ["joy", "anger"]},
    "select": {"labels": ["news", "story", "review"]},
    "text": {},
}
ITEM = {
    "text": "🙂 Mira flew to القاهرة",
    "replies": ["Safe travels!", "Who cares."],
    "words": ["calm", "warm", "tense", "cold"],
}
CELLS = {
    ("radio", "rude"),
    ("likert", "4"),
    ("multirate.clear", "yes"),
    ("multirate.true", "no"),
    ("rubric_eval.style", "5"),
    ("rubric_eval.depth", "1"),
    ("rubric_eval.weighted_total", "4"),
    ("pairwise", "B"),
    ("bws.best", "warm"),
    ("bws.worst", "tense"),
    ("ranking.speed", "3"),
    ("ranking.price", "1"),
    ("ranking.looks", "2"),
    ("multiselect", "sport"),
    ("multiselect", "travel"),
    ("span", '{"start":2,"end":6,"label":"place","text":"Mira"}'),
    ("slider", "50"),
    ("number", "42"),
    ("soft_label.joy", "50"),
    ("soft_label.anger", "50"),
    ("select", "story"),
    ("text", "नमस्ते"),
}


@pytest.fixture
def study(make_project):
    schemes = [
        {"annotation_type": kind, "name": kind, "description": f"A question of type {kind}"} | keys
        for kind, keys in QUESTIONS.items()
    ]
    return make_project([ITEM | {"id": "a"}, ITEM | {"id": "b"}], annotation_schemes=schemes)


def by_mouse(page):
    def within(kind):
        return page.locator(f"[data-question={kind}]")

    for kind, picks in {
        "radio": [1],
        "likert": [3],
        "multirate": [2, 3],
        "rubric_eval": [4, 5],
        "pairwise": [1],
        "bws": [1, 6],
        "ranking": [1, 2, 0],
        "multiselect": [0, 2],
    }.items():
        for pick in picks:
            within(kind).locator(".choice").nth(pick).click()
    within("span").get_by_role("button", name="place").click()
    passage = within("span").locator(".q-passage")
    passage.scroll_into_view_if_needed()
    word = passage.evaluate("""passage => {
        const range = new Range();
        range.setStart(passage.firstChild, 3);
        range.setEnd(passage.firstChild, 7);
        return range.getBoundingClientRect().toJSON();
    }""")
    page.mouse.move(word["left"] + 1, word["top"] + 8)
    page.mouse.down()
    page.mouse.move(word["right"] - 1, word["top"] + 8)
    page.mouse.up()
    within("slider").get_by_role("slider").click()
    within("number").get_by_role("spinbutton").fill("42")
    for share in within("soft_label").get_by_role("slider").all():
        share.click()
    within("select").get_by_role("combobox").select_option("story")
    within("text").get_by_role("textbox").fill("नमस्ते")
    page.get_by_role("button", name="Save and continue").click()


def by_keyboard(page):
    page.keyboard.type("24" + "31" + "51" + "2" + "23" + "231" + "13.")
    for key in ("ArrowRight", "ArrowRight", "2"):
        page.keyboard.press(key)
    page.keyboard.type(".50")
    for words in ("42", "50", "50", "st", "नमस्ते"):
        page.keyboard.press("Tab")
        page.keyboard.type(words)
    page.keyboard.press("Enter")


@pytest.mark.parametrize("answer", [by_mouse, by_keyboard])
def test_every_type_reaches_the_export(study, page, live_server, tmp_path, answer):
    open_in(page, live_server, enrol(study))
    answer(page)
    expect(page.get_by_role("heading", name="Item 2 of 2")).to_be_visible()
    export_to_folder(Scope(study), tmp_path, tables=["annotations"])
    with (tmp_path / "annotations.csv").open(encoding="utf-8-sig") as file:
        assert {(row["scheme"], row["value"]) for row in csv.DictReader(file)} == CELLS


@pytest.mark.parametrize(("language", "width", "scheme"), [("en", 1200, "light"), ("ar", 360, "dark")])
def test_every_type_fits_and_is_accessible(study, new_page, live_server, language, width, scheme):
    page = new_page(locale=language, viewport={"width": width, "height": 800}, color_scheme=scheme)
    open_in(page, live_server, enrol(study))
    assert page.get_attribute("html", "dir") == ("rtl" if language == "ar" else "ltr")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert_accessible(page)


def test_the_first_load_is_small_and_each_item_takes_one_request(study, page, live_server, client):
    requests = []
    page.on("requestfinished", lambda request: requests.append(request))
    open_in(page, live_server, enrol(study))
    page.wait_for_load_state("networkidle")
    # The test server sends static files past the site's own compression, so fetch them again through it.
    page_itself, *assets = sorted(requests, key=lambda request: not request.is_navigation_request())
    replies = (
        client.get(url, headers={"Accept-Encoding": "gzip"}) for url in {asset.url for asset in assets}
    )
    assert page_itself.sizes()["responseBodySize"] + sum(len(reply.getvalue()) for reply in replies) <= 60_000
    assert all(request.url.startswith(live_server.url) for request in requests)
    policy = page_itself.response().header_value("content-security-policy")
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    requests.clear()
    page.keyboard.type("1\n")
    expect(page.get_by_role("heading", name="Item 2 of 2")).to_be_visible()
    assert [request.method for request in requests] == ["POST"]
