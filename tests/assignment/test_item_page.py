from datetime import timedelta

import pytest
from django.utils import timezone

from assignment import notices
from assignment.leases import expire_leases
from assignment.models import Answer
from projects.models import Project
from tests.support.labelling import Tab
from tests.support.studies import TONE, add_items, enrol, label

IN_ORDER = {"assignment_strategy": "fixed_order"}


def stored(enrolment):
    return list(enrolment.answers.order_by("id").values_list("item__text", "values__tone"))


@pytest.mark.parametrize("htmx", [True, False])
def test_every_answer_lands_on_the_item_shown_and_the_code_follows(make_project, htmx):
    tab, given = Tab(enrol(make_project(3)), htmx=htmx), []
    for number, tone in enumerate(["kind", "rude", "kind"], 1):
        assert tab.heading == f"Item {number} of 3"
        given.append((tab.text, tone))
        tab.answer(tone)
    assert stored(tab.enrolment) == given
    assert "DONE42" in tab.html


def test_the_reply_to_an_answer_is_the_next_item_alone(project):
    tab = Tab(enrol(project))
    first = tab.text
    assert tab.answer().status_code == 200
    assert tab.text not in (first, None)
    assert "<html" not in tab.html


@pytest.mark.parametrize("items", [5, 500])
def test_an_answer_costs_the_same_few_queries(make_project, django_assert_max_num_queries, items):
    tab = Tab(enrol(make_project(items, **IN_ORDER)))
    with django_assert_max_num_queries(9):
        tab.client.post(tab.url, {"_ticket": tab.ticket, "q.tone": "kind"}, headers={"HX-Request": "true"})
    assert tab.enrolment.answers.count() == 1


@pytest.mark.parametrize("fields", [{"q.tone": "neutral"}, {"q.tone": ["kind", "rude"]}, {}])
def test_a_value_outside_the_options_is_refused(project, fields):
    tab = Tab(enrol(project))
    shown = tab.text
    response = tab.post(**fields)
    assert 'class="error"' in tab.html
    assert "Aril-Settled" not in response
    assert (tab.text, stored(tab.enrolment)) == (shown, [])


def test_the_same_form_sent_twice_saves_once(project):
    tab = Tab(enrol(project))
    ticket = tab.ticket
    tab.answer()
    following = tab.text
    tab.answer(_ticket=ticket)
    assert (tab.text, tab.enrolment.answered) == (following, 1)
    assert "another tab" not in tab.html


def test_a_second_tab_cannot_answer_the_wrong_item(project):
    enrolment = enrol(project)
    first, second = Tab(enrolment), Tab(enrolment)
    shown = first.text
    first.answer("kind")
    second.answer("rude")
    assert stored(enrolment) == [(shown, "kind")]
    assert "your first response stands" in second.html
    assert second.text == first.text


def test_an_answer_after_the_lease_ran_out_stays_with_its_item(make_project):
    project = make_project(3, num_annotators_per_item=1, **IN_ORDER)
    tab = Tab(enrol(project))
    shown = tab.text
    project.enrolments.update(held_until=timezone.now() - timedelta(seconds=1))
    expire_leases()
    label(enrol(project), most=1)
    tab.answer("rude")
    assert stored(tab.enrolment) == [(shown, "rude")]
    assert tab.enrolment.answers.get().state == Answer.State.SURPLUS


def test_a_ticket_works_only_for_the_person_who_got_it(project):
    mine, theirs = Tab(enrol(project)), Tab(enrol(project))
    for ticket in (theirs.ticket, "", "é", mine.ticket[:-9]):
        mine.answer(_ticket=ticket)
        assert "nothing was saved" in mine.html
    assert not Answer.objects.exists()


def test_going_back_changes_the_answer_and_keeps_the_earlier_one(project):
    tab = Tab(enrol(project))
    texts = []
    for _ in range(2):
        texts.append(tab.text)
        tab.answer("kind")
    current = tab.text
    tab.open(back=2)
    assert (tab.text, tab.heading) == (texts[0], "Item 1 of 10")
    assert tab.find(r'value="(\w+)"[^>]* checked') == "kind"
    tab.answer("rude")
    assert tab.text == texts[1]
    tab.answer("kind")
    assert (tab.text, tab.enrolment.answered) == (current, 2)
    assert stored(tab.enrolment) == [(texts[0], "rude"), (texts[1], "kind")]
    assert list(project.answers.values_list("revisions__values", flat=True).order_by("id")) == [
        {"tone": "kind"},
        None,
    ]


@pytest.mark.parametrize("back", ["1", "-1", "x", "9" * 30])
def test_nobody_sees_another_persons_answer(make_project, back):
    project = make_project(1)
    label(enrol(project))
    tab = Tab(enrol(project))
    tab.open(back=back)
    assert tab.heading == "Item 1 of 1"
    assert not tab.find(r'(name="q.tone"[^>]* checked)')


def test_a_browser_with_only_the_id_cannot_look_back(project):
    enrolment = enrol(project)
    (earlier,) = label(enrolment, most=1)
    owner, tab = Tab(enrolment), Tab(enrolment, trusted=False)
    tab.open(back=1)
    assert tab.text != earlier.text
    owner.open(back=1)
    tab.answer("rude", _ticket=owner.ticket)
    assert stored(enrolment) == [(earlier.text, "kind")]


@pytest.mark.parametrize(
    ("action", "state", "reason"),
    [
        ("skip-unsure", "skipped", "I cannot judge it: It is cut off."),
        ("report-other", "reported", "Something else is wrong: It is cut off."),
    ],
)
def test_a_skipped_item_goes_to_someone_else(make_project, action, state, reason):
    project = make_project(2, num_annotators_per_item=1)
    tab = Tab(enrol(project))
    skipped = tab.text
    tab.post(_action=action, _note=" It is\ncut off.\0")
    assert list(project.answers.values_list("state", "reason")) == [(state, reason)]
    assert tab.text != skipped
    assert (tab.enrolment.answered, tab.heading) == (0, "Item 1 of 1")
    assert Tab(enrol(project)).text == skipped


@pytest.mark.parametrize(
    ("claimed", "seconds"), [("7.5", 7.5), ("900", 60), ("nan", 60), ("-1", 60), ("", 60)]
)
def test_time_spent_is_at_most_the_time_that_passed(project, monkeypatch, claimed, seconds):
    tab = Tab(enrol(project))
    monkeypatch.setattr("assignment.tickets.Ticket.age", 60)
    tab.answer(_seconds=claimed)
    assert project.answers.get().seconds == seconds


def test_the_order_shown_is_recorded(make_project):
    labels = ["kind", "rude", "dry", "odd", "warm"]
    tab = Tab(enrol(make_project(annotation_schemes=[TONE | {"labels": labels, "randomize_order": True}])))
    shown = sorted(labels, key=lambda name: tab.html.index(f'value="{name}"'))
    tab.answer()
    assert tab.enrolment.answers.get().shown_order == {"tone": shown}


def test_a_message_waits_until_it_has_been_seen(project):
    tab = Tab(enrol(project))
    notices.leave(tab.enrolment, "Slow <down>")
    assert "Slow &lt;down&gt;" in tab.answer().text
    assert "Slow" in tab.open().text
    assert "Slow" not in tab.answer().text


def test_a_kept_draft_is_drawn_but_not_saved(project):
    tab = Tab(enrol(project))
    draft = {"_ticket": tab.ticket, "_action": "restore"}
    tab.answer("rude", **draft)
    assert tab.find(r'value="(\w+)"[^>]* checked') == "rude"
    assert stored(tab.enrolment) == []
    tab.answer("rude")
    assert tab.answer("rude", **draft).status_code == 204


def test_progress_takes_in_items_that_are_added_meanwhile(make_project):
    project = make_project(1)
    tab = Tab(enrol(project))
    add_items(project, 2)
    tab.answer()
    assert tab.heading == "Item 2 of 3"


def test_without_javascript_an_answer_to_a_paused_study_is_said_to_be_unsaved(project):
    tab = Tab(enrol(project), htmx=False)
    sent = {"_ticket": tab.ticket}
    Project.objects.update(status="paused")
    assert (tab.answer().status_code, tab.heading) == (409, "Not saved yet.")
    Project.objects.update(status="open")
    tab.answer(**sent)
    assert tab.enrolment.answered == 1


def test_the_last_answer_sent_twice_is_not_called_unsaved(make_project):
    tab = Tab(enrol(make_project(1)))
    url, sent = tab.url, {"_ticket": tab.ticket}
    tab.answer()
    tab.url = url
    assert (tab.answer(**sent)["Aril-Settled"], tab.heading) == ("yes", "Thank you")
