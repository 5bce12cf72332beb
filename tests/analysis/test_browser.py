from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.jobs import run_jobs
from tests.support.ratings import fill, fluency


def test_from_the_plan_to_the_report(owner_page, rated):
    page, home = owner_page, f"/projects/{rated.slug}/analysis"
    page.goto(f"{home}/planner/")
    expect(page.get_by_label("Items", exact=True)).to_be_hidden()
    page.get_by_label("Smallest difference that matters").fill("1.25")
    expect(page.locator(".headline")).to_contain_text("a difference of 1.25 points")
    page.get_by_label("Compare", exact=True).select_option("field:system")
    page.get_by_label("Outputs for the same input").select_option("source")
    assert_accessible(page)
    page.get_by_role("button", name="Record and apply").click()
    expect(page.locator("main")).to_contain_text("a difference of 1.25 points")
    assert_accessible(page)

    fill(rated, fluency)
    for address, button, outcome in (
        (page.url, "Run the planned comparison", "before any answer came in"),
        (f"{home}/diagnostics/", "Check the scales", "Central tendency"),
        (f"{home}/report/", "Write the report", "Methods paragraph"),
    ):
        page.goto(address)
        page.get_by_role("button", name=button).click()
        expect(page.get_by_text("Working on it")).to_be_visible()
        run_jobs()
        expect(page.locator("main")).to_contain_text(outcome)
        assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download HTML").click()
    assert "<h2>Comparisons</h2>" in download.value.path().read_text()
