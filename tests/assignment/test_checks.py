import re

import pytest

from assignment.checks import record_of
from assignment.checks.schedule import place_of
from assignment.models import Answer, Enrolment
from tests.support.labelling import Tab, add_special
from tests.support.studies import enrol


def work_through(tab, tone):
    """Answer until the items end. Returns each item's text and heading."""
    seen = []
    while tab.ticket:
        seen.append((tab.text, tab.heading))
        tab.answer(tone)
    return seen


def reach(tab, kind):
    while not tab.text.startswith(kind):
        tab.answer()


@pytest.fixture
def with_checks(make_project):
    def make(kind, items=12, checks=6, quota=None, **rules):
        block = {"attention": "attention_checks", "gold": "gold_standards"}[kind]
        quota = {"max_annotations_per_user": quota} if quota else {}
        project = make_project(items, **{block: {"enabled": True, "frequency": 3} | rules}, **quota)
        add_special(project, kind, checks)
        return Tab(enrol(project))

    return make


@pytest.mark.parametrize("kind", ["attention", "gold"])
def test_checks_come_at_their_rate_outside_the_quota_and_the_data(with_checks, kind):
    tab = with_checks(kind, items=20, quota=9)
    seen = work_through(tab, "rude")
    assert sum(text.startswith(kind) for text, _ in seen) == 3
    assert [heading for _, heading in seen] == [f"Item {n} of 12" for n in range(1, 13)]
    assert Answer.objects.data().count() == tab.enrolment.answered == 9
    assert record_of(tab.enrolment, kind).accuracy == 1
    assert "DONE42" in tab.html


def test_each_stretch_has_one_check_at_a_place_that_differs_by_person():
    places = [[place_of(Enrolment(pk=pk), "gold", 10, number) for number in range(3)] for pk in range(300)]
    assert [set(column) for column in zip(*places, strict=True)] == [
        set(range(1, 10)),
        set(range(10, 20)),
        set(range(20, 30)),
    ]


@pytest.mark.parametrize("kind", ["attention", "gold"])
def test_a_check_reaches_the_browser_just_as_any_other_item(with_checks, kind):
    tab, replies = with_checks(kind, frequency=2), {}
    for _ in range(6):
        response = tab.answer("rude")
        html = tab.html.replace(tab.text, "").replace(tab.ticket, "x" * len(tab.ticket))
        headers = {name: value for name, value in response.items() if name != "Content-Length"}
        replies[tab.text.startswith(kind)] = (re.sub(r'Item \d+|value="\d+"', "", html), headers)
    assert replies[True] == replies[False]


def test_reloading_does_not_dodge_a_check(with_checks):
    tab = with_checks("attention")
    reach(tab, "attention")
    shown = tab.text
    tab.open()
    assert tab.text == shown


def test_failed_attention_checks_warn_and_then_end_the_study(with_checks):
    handling = {"warn_threshold": 2, "block_threshold": 3, "warn_message": "Look closely."}
    tab, warned = with_checks("attention", failure_handling=handling), []
    for _ in range(3):
        reach(tab, "attention")
        tab.answer("kind")
        warned.append("Look closely." in tab.html)
    assert warned == [False, True, False]
    assert tab.enrolment.status == Enrolment.Status.FAILED_CHECKS
    assert tab.enrolment.held_item is None
    assert "DONE42" not in tab.html


@pytest.mark.parametrize(
    ("rules", "failed"),
    [({}, 0), ({"failure_handling": {"warn_threshold": 1}}, 1), ({"min_response_time": 30}, 1)],
)
def test_a_slip_can_be_corrected_unless_it_was_pointed_out_or_too_fast(with_checks, rules, failed):
    tab = with_checks("attention", **rules)
    reach(tab, "attention")
    tab.answer("kind", _seconds="99")
    tab.open(back=1)
    assert tab.text.startswith("attention")
    tab.answer("rude")
    record = record_of(tab.enrolment, "attention")
    assert (record.seen, len(record.failed)) == (1, failed)


def test_gold_is_silent_unless_feedback_is_asked_for(with_checks):
    silent, told = with_checks("gold"), with_checks("gold", feedback={"show_explanation": True})
    for tab in (silent, told):
        reach(tab, "gold")
        assert "Because" not in tab.html
        tab.answer("kind")
    assert "expected" not in silent.html
    assert "Because of gold" in told.html


def test_gold_accuracy_is_judged_only_on_enough_items(with_checks):
    tab = with_checks("gold", accuracy={"min_threshold": 0.5, "evaluation_count": 3})
    work_through(tab, "kind")
    assert record_of(tab.enrolment, "gold").seen == 3
    assert tab.enrolment.status == Enrolment.Status.FAILED_CHECKS


def test_separate_gold_comes_first(with_checks):
    seen = work_through(with_checks("gold", items=2, checks=3, mode="separate"), "rude")
    assert [text.startswith("gold") for text, _ in seen] == [True, True, True, False, False]


def test_checks_run_out_quietly(with_checks):
    seen = work_through(with_checks("attention", items=6, checks=1, frequency=None, probability=0.5), "rude")
    assert seen[-1][1] == "Item 7 of 7"
