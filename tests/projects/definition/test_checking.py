import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from aril.cli import app
from projects.definition import load_study, parse_study
from projects.definition.checking import check_study
from projects.definition.reference import updated
from projects.display import Display
from projects.questions import TYPES

TOP = Path(__file__).parents[3]
EXAMPLES = sorted(TOP.glob("examples/*/study.yaml"))
AUDIO = "instance_display: {fields: [{key: text, type: audio}]}"


def test_check_advises_by_line_and_writes_nothing(write, tmp_path):
    path = write("num_annotators_per_item: 2\nai_support: {enabled: true}")
    before = sorted(tmp_path.rglob("*"))
    command = [sys.executable, "-m", "aril", "check", path]
    home = os.environ | {"ARIL_HOME": str(tmp_path / "home")}
    done = subprocess.run(command, env=home, capture_output=True, text=True, check=True)
    assert "study.yaml, line 9: 'ai_support' is not applied." in done.stdout
    assert "study.yaml, line 8: The overlap is 2" in done.stdout
    assert done.stdout.endswith("Tone would run: 1 item, 1 question.\n")
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("more", "items", "words"),
    [
        ("", "id,text\n1,A\n1,B\n", "items.csv, line 3"),
        ("", "id,text\n1,A\n2,\n", "line 3: The item has nothing to show"),
        ("", "id,body\n1,A\n", "item_properties.text_key"),
        ("", "id,text\n", "no "),
        (AUDIO, "id,text\n1,a.wav\n", "line 2: There is no image, audio or video 'a.wav'"),
        (AUDIO, "id,text\n1,../study.yaml\n", "There is no image"),
        (
            "#\n  - {annotation_type: pairwise, name: p, description: P, items_key: two}",
            "id,text\n1,A\n",
            "two things",
        ),
        ("data_files: [lost.csv]", "", "line 8: There is no file 'lost.csv'"),
    ],
)
def test_check_fails_for_a_study_that_would_not_run(write, more, items, words):
    result = CliRunner().invoke(app, ["check", str(write(more, {"items.csv": items}))])
    assert result.exit_code == 1
    assert words in result.stderr


@pytest.mark.parametrize(
    ("more", "text", "words"),
    [("", "<p>Hi</p>", "type: html"), (AUDIO, "https://example.org/a.wav", "as a link")],
)
def test_check_says_what_will_not_look_as_in_potato(write, more, text, words):
    (notice,) = check_study(write(more, {"items.csv": f"id,text\n1,{text}\n"})).notices
    assert words in notice.message


def test_the_examples_are_sound_and_use_every_type():
    used = set()
    for path in EXAMPLES:
        checked = check_study(path)
        study = checked.loaded.study
        assert (checked.notices, checked.advice) == ((), ()), path
        assert parse_study(study.to_yaml()).study == study
        used |= {question.annotation_type for question in study.annotation_schemes}
    assert used == TYPES.keys() - {"pure_display"}


def test_the_reference_is_current():
    page = (TOP / "docs/study-file.md").read_text(encoding="utf-8")
    assert page == updated(page), "Run: python -m projects.definition.reference docs/study-file.md"


def test_the_guidelines_can_show_the_projects_images(write):
    more = "annotation_instructions: '![Good](good.png) ![Bad](lost.png)'"
    loaded = load_study(write(more, {"media/good.png": "", "media/unused.png": ""}))
    media = loaded.media()
    assert (list(media.found), media.missing) == (["good.png"], [])
    assert "'lost.png'" in media.notices[0].message
    html = Display(loaded.study, str.upper).document(loaded.study.annotation_instructions)
    assert '<img src="GOOD.PNG" alt="Good">' in html
