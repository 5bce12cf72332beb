import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.browser import assert_accessible
from tests.support.services import wait_until
from tests.support.site import Site
from tests.support.tables import read_csv

ROOT = Path(__file__).parents[2]


@pytest.fixture
def installed(tmp_path):
    """A site whose `aril` comes from a built wheel. It borrows this environment's libraries, not its Aril."""
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    venv.create(tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-compile", *tmp_path.glob("*.whl")]
    site = Site(tmp_path / "home", command=[tmp_path / "venv/bin/aril"])
    site.environment.pop("PYTHONPATH", None)
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, *install], env=site.environment, check=True
    )
    [packages] = (tmp_path / "venv/lib").glob("*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return site


def test_the_demo_runs_from_a_wheel_and_makes_its_point(installed, new_page, tmp_path):
    with installed.serving("demo"):
        said = wait_until(lambda: "Ctrl+C" in (text := installed.log.read_text()) and text)
        results, join = re.findall(r"http://\S+", said)
        page = new_page()
        page.goto(results)
        page.get_by_label("Email").fill(re.search(r"Email: +(\S+)", said)[1])
        page.get_by_label("Password").fill(re.search(r"Password: +(\S+)", said)[1])
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(results)
        assert page.get_by_text("Simulated").first.is_visible()
        assert_accessible(page)

        page.goto(join)
        page.get_by_role("radio", name="I agree").check()
        page.get_by_role("button", name="Continue").click()
        page.get_by_role("radio", name="The islands").check()
        page.get_by_role("button", name="Continue").click()
        page.get_by_text("How does it come across?").wait_for()

    installed.run("export", "demo", "--out", tmp_path / "out", "--survey-answers")
    people = [row for row in read_csv(tmp_path / "out/annotators.csv") if row["annotator"].startswith("sim-")]
    flagged = [person for person in people if person["flagged"] == "true"]
    assert [person["home"] for person in flagged] == ["The mainland"] * 4
    minority = [person["verdict"] for person in people if person["home"] == "The islands"]
    assert set(minority) <= {"dissenting", "sound"}
