import os
import shutil

from axe_playwright_python.sync_playwright import Axe

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


def find_chromium():
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--disable-gpu",
    ]
    return playwright.chromium.launch(executable_path=find_chromium(), args=quiet)


def assert_accessible(page):
    results = Axe().run(page, options={"runOnly": WCAG, "resultTypes": ["violations"]})
    assert not results.violations_count, f"{page.url}\n{results.generate_report()}"
