"""From an empty site to an open study on a real server: in the browser, then by the docs' script."""

import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.services import wait_until

POSTS = "Post ID;Comment\n007;Who puts sugar in tomato sauce?\n008;This one is a keeper.\n"
SCRIPT = re.search(
    r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/api.md").read_text(), re.DOTALL
)[1]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def set_up(page):
    page.get_by_role("link", name="New study").click()
    page.get_by_label("Name of the study").fill("Cooking comments")
    page.get_by_text("Compare opinions").click()
    press(page, "Create the study")
    page.set_input_files("#file", {"name": "posts.csv", "mimeType": "text/csv", "buffer": POSTS.encode()})
    preview = page.locator("#preview")
    expect(preview).to_contain_text("Who puts sugar", timeout=30_000)
    press(page, "Add the items")
    page.get_by_role("link", name="Next: Questions").click()

    press(page, "Free text")
    page.locator("#id_c1-description").fill("What makes you say so?")
    expect(preview).to_contain_text("What makes you say so?", timeout=30_000)
    assert_accessible(page)
    press(page, "Save and continue")
    page.get_by_label("Instructions").fill("Trust your **first** reaction.")
    press(page, "Save and continue")
    page.locator('[value="library:gender"]').click()
    expect(page.locator(".question-card")).to_have_count(3, timeout=30_000)
    press(page, "Save and continue")
    page.get_by_label("Items for each annotator").fill("1")
    press(page, "Save and continue")

    page.get_by_role("link", name="Try the study").click()
    expect(page.locator("main")).to_contain_text("Taking part is your choice")
    page.get_by_role("link", name="End the trial").click()
    press(page, "Open the study")
    return page.get_by_label("The link for annotators").input_value()


def test_an_empty_site_gets_an_open_study_with_no_yaml_and_no_shell(site, new_page):
    with site.serving("serve", "--processes", 1):
        wait_until(lambda: "/first/" in site.log.read_text())
        page = new_page()
        page.goto(re.search(r"http\S+/first/\S+", site.log.read_text())[0])
        fields = {"Your name": "A", "Email": "a@example.org", "a password": "a long phrase", "or lab": "Lab"}
        for label, value in fields.items():
            page.get_by_label(label).fill(value)
        press(page, "Create the account")

        annotator = new_page()
        annotator.goto(set_up(page))
        press(annotator, "I agree to take part")
        expect(annotator.locator("main")).to_contain_text("How old are you?")

        page.goto(f"{site.url}/accounts/tokens/")
        page.get_by_label("What is it for?").fill("The docs' script")
        page.get_by_label("Create and manage projects").check()
        press(page, "Create token")
        environment = site.environment | {"ARIL_TOKEN": page.locator("#token").input_value(), "NO_PROXY": "*"}
        link = subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment, text=True)
        annotator.goto(link.strip())
        press(annotator, "Start")
        expect(annotator.locator("main")).to_contain_text("What is the tone of this message?")
