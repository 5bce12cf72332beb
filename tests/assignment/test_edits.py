"""Forms that were open while the study was edited."""

import re

import pytest

from surveys.reading import read_backgrounds
from tests.support.labelling import Tab, add_special
from tests.support.studies import TONE, enrol
from tests.surveys.studies import Person, page, redefine

FIRST_ROW = {"q0.grid": "good"}


def grid(*rows):
    keys = {"annotation_type": "multirate", "name": "grid", "description": "Rate"}
    return keys | {"options": rows, "labels": ["bad", "good"]}


def ticked(html):
    return [
        re.search(r'name="([^"]+)"', box)[1]
        for box in re.findall(r"<input[^>]* checked[^>]*>", html)
        if 'name="q' in box
    ]


@pytest.mark.parametrize("stage", ["annotation", "training"])
def test_ratings_never_land_on_rows_that_have_moved(make_project, stage):
    project = make_project(annotation_schemes=[TONE, grid("a", "b")], training={"enabled": True})
    add_special(project, "training", 1)
    tab = Tab(enrol(project, stage=stage))
    redefine(project, annotation_schemes=[TONE, grid("b", "a")])
    tab.answer(**FIRST_ROW)
    assert ("This page changed" in tab.html, ticked(tab.html)) == (True, ["q.tone"])
    tab.answer(**FIRST_ROW)
    assert project.answers.get().values == {"tone": "kind", "grid": {"b": "good"}}


def test_an_edit_to_something_else_interrupts_nobody(project):
    tab = Tab(enrol(project))
    redefine(project, completion_code="NEW")
    tab.answer()
    assert tab.enrolment.answered == 1


def test_a_survey_page_is_shown_again(make_project):
    project = make_project(phases=[page("about", grid("a", "b"))])
    person = Person(project).post()
    version = re.search(r'name="version" value="(\d+)"', person.text)[1]
    redefine(project, phases=[page("about", grid("b", "a"))])
    person.post(version=version, **FIRST_ROW)
    assert ("This page changed" in person.text, ticked(person.text), read_backgrounds(project)) == (
        True,
        [],
        {},
    )
