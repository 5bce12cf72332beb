from collections import Counter
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assignment.answering import pass_over, save_answer
from assignment.leases import NoItem, expire_leases, next_item
from assignment.models import Answer, Enrolment
from assignment.queue import recount_items
from tests.support.studies import enrol, label

KIND = {"tone": "kind"}


def labels_per_item(project):
    counted = project.answers.filter(state="counted", excluded=False)
    return Counter(Counter(counted.values_list("item", flat=True)).values())


def let_lease_run_out(enrolment):
    Enrolment.objects.filter(pk=enrolment.pk).update(held_until=timezone.now() - timedelta(seconds=1))
    expire_leases()


@pytest.mark.parametrize("order", [None, "fixed", "random", "least_annotated"])
def test_overlap_and_quota_are_both_exact(make_project, order):
    project = make_project(30, assignment={"labels_per_item": 3, "items_per_annotator": 8, "order": order})
    people = []
    while project.answers.count() < 90:
        people.append(enrol(project))
        label(people[-1])
    assert labels_per_item(project) == {3: 30}
    assert [person.answered for person in people[:9]] == [8] * 9
    assert max(person.answered for person in people) == 8


def test_a_quota_needs_no_overlap_and_spreads_over_all_items(make_project):
    project = make_project(12, assignment={"items_per_annotator": 4, "quotas": {"keen": 8}})
    assert [len(label(enrol(project, name))) for name in ("one", "keen")] == [4, 8]
    assert labels_per_item(project) == {1: 12}


def test_an_overlap_needs_no_quota(make_project):
    project = make_project(12, assignment={"labels_per_item": 2})
    assert [len(label(person)) for person in [enrol(project) for _ in range(3)]] == [12, 12, 0]


def test_the_same_item_is_held_until_it_is_answered_and_a_double_click_saves_once(project):
    person = enrol(project)
    item = next_item(person)
    assert next_item(person) == item
    assert save_answer(person, item, KIND)
    assert save_answer(person, item, {"tone": "rude"}) is None
    assert (project.answers.get().values, person.answered) == (KIND, 1)


def test_reserved_is_told_from_finished_and_a_dropouts_item_goes_to_another(make_project):
    project = make_project(1, assignment={"labels_per_item": 1})
    dropout, other, third = enrol(project), enrol(project), enrol(project)
    item = next_item(dropout)
    assert next_item(other) is NoItem.RESERVED
    let_lease_run_out(dropout)
    assert label(other) == [item]
    assert next_item(third) is NoItem.FINISHED


@pytest.mark.parametrize(("filled", "state"), [(False, "counted"), (True, "surplus")])
def test_a_late_answer_is_kept(make_project, filled, state):
    project = make_project(1, assignment={"labels_per_item": 1})
    late, other = enrol(project), enrol(project)
    item = next_item(late)
    let_lease_run_out(late)
    if filled:
        label(other)
    save_answer(late, item, KIND)
    assert late.answers.get().state == state
    assert labels_per_item(project) == {1: 1}


def test_a_skipped_item_goes_to_someone_else_and_spares_the_quota(make_project):
    project = make_project(2, assignment={"labels_per_item": 1, "items_per_annotator": 1})
    skipper, other = enrol(project), enrol(project)
    skipped = next_item(skipper)
    pass_over(skipper, skipped, reason="Cannot read it")
    assert label(skipper) not in ([], [skipped])
    assert label(other) == [skipped]


def test_excluding_labels_reopens_their_items_to_others_only(make_project):
    project = make_project(3, assignment={"labels_per_item": 1})
    careless, other = enrol(project), enrol(project)
    items = label(careless)
    careless.answers.update(excluded=True)
    recount_items(project, [item.pk for item in items])
    assert label(careless) == []
    assert set(label(other)) == set(items)


@settings(suppress_health_check=list(HealthCheck), max_examples=30)
@given(
    order=st.sampled_from([None, "fixed", "least_annotated"]),
    overlap=st.integers(1, 3),
    quota=st.integers(1, 5),
    steps=st.lists(
        st.tuples(
            st.integers(0, 3), st.sampled_from(["open", "answer", "answer", "old tab", "skip", "expire"])
        ),
        min_size=15,
        max_size=50,
    ),
)
def test_no_sequence_of_events_breaks_a_limit(make_project, order, overlap, quota, steps):
    with transaction.atomic():
        project = make_project(
            4, assignment={"labels_per_item": overlap, "items_per_annotator": quota, "order": order}
        )
        people, tabs, sent = [enrol(project) for _ in range(4)], [[], [], [], []], set()
        for who, action in steps:
            person, shown = people[who], tabs[who]
            if action == "expire":
                let_lease_run_out(person)
            elif action == "skip" and shown:
                pass_over(person, shown.pop())
            elif action != "open" and shown:
                item = shown.pop(0 if action == "old tab" else -1)
                if save_answer(person, item, KIND):
                    sent.add((person.pk, item.pk))
            if action != "expire" and not isinstance(item := next_item(person), NoItem):
                shown.append(item)

        counted = project.answers.filter(state=Answer.State.COUNTED)
        assert set(project.answers.given().values_list("enrolment", "item")) == sent
        assert all(counted.filter(enrolment=person).count() <= quota for person in people)
        for demand in project.demands.all():
            assert (
                demand.taken
                == counted.filter(item=demand.item).count() + demand.item.holders.count()
                <= overlap
            )
        transaction.set_rollback(True)
