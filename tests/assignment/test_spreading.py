"""Orders, mixing, group balance and changes in the middle of a study."""

import random
from collections import Counter

import pytest

from assignment.leases import has_work_for, next_item
from assignment.progress import Progress, progress_of
from projects.definition import parse_study
from projects.versions import update_definition
from tests.support.balance import grouped_study, work_in_turn
from tests.support.jobs import run_jobs
from tests.support.studies import DEFAULTS, add_items, enrol, label


def ids(items):
    return [item.external_id for item in items]


def counts(project):
    return Counter(project.answers.values_list("item__external_id", flat=True))


def test_fixed_order_follows_the_file(make_project):
    project = make_project(5, assignment={"order": "fixed", "labels_per_item": 2})
    assert ids(label(enrol(project))) == ids(label(enrol(project))) == ["i1", "i2", "i3", "i4", "i5"]


def test_random_order_repeats_with_its_seed_alone(make_project):
    def order(seed):
        return ids(label(enrol(make_project(20, assignment={"labels_per_item": 3, "seed": seed}), "p")))

    assert order(1) == order(1) != order(2)


def test_least_annotated_keeps_all_items_level(make_project):
    project = make_project(10, assignment={"order": "least_annotated", "labels_per_item": 5})
    for _ in range(6):
        label(enrol(project), most=7)
        levels = [counts(project)[f"i{n}"] for n in range(1, 11)]
        assert max(levels) - min(levels) <= 1


def test_by_default_items_fill_steadily_and_everyone_is_linked_by_shared_items(make_project):
    project = make_project(1000, assignment={"labels_per_item": 3, "items_per_annotator": 20})
    seen = [set(label(enrol(project, f"p{n}"))) for n in range(15)]
    linked = set(seen[0])
    for _ in seen:
        linked = linked.union(*(items for items in seen if items & linked))
    assert linked == set().union(*seen)
    assert progress_of(project).complete_items >= 70  # of the 100 that 300 labels could fill


@pytest.mark.parametrize(("items", "overlap", "quota"), [(40, 3, 12), (6, 2, 3)])
def test_just_enough_people_fill_the_study(make_project, items, overlap, quota):
    for seed in range(120 // items):
        rules = {"labels_per_item": overlap, "items_per_annotator": quota, "seed": seed}
        project, people = make_project(items, assignment=rules), items * overlap // quota
        assert [len(label(enrol(project, f"p{n}"))) for n in range(people)] == [quota] * people


@pytest.mark.parametrize("arrival", ["mixed", "minority last", "minority first"])
def test_balance_brings_a_minority_label_to_nearly_every_item(make_project, arrival):
    sides = ["many"] * 32 + ["few"] * 8
    if arrival == "mixed":
        random.Random(3).shuffle(sides)
    elif arrival == "minority first":
        sides = sides[-4:] + sides[:-4]
    project = grouped_study(make_project, items=80, quota=10)
    assert work_in_turn(project, sides) > 0.95
    assert project.answers.count() >= 395


def test_without_balance_many_items_get_no_minority_label(make_project):
    sides = random.Random(3).sample(["many"] * 32 + ["few"] * 8, 40)
    assert work_in_turn(grouped_study(make_project, 80, 10, balance_groups=False), sides) < 0.8


@pytest.mark.parametrize("side", ["many", ""])
def test_a_group_that_never_comes_holds_nothing_up(make_project, side):
    project = grouped_study(make_project, items=12, quota=None)
    work_in_turn(project, [side] * 5, at_once=2)
    assert set(counts(project).values()) == {5}


def test_a_share_of_the_items_gets_a_higher_overlap(make_project):
    project = make_project(
        20, assignment={"labels_per_item": 1, "overlap_sample": {"share": 0.25, "labels": 3}}
    )
    for person in [enrol(project) for _ in range(4)]:
        label(person)
    assert Counter(counts(project).values()) == {1: 15, 3: 5}


def redefine(project, owner, **rules):
    study = parse_study(DEFAULTS | {"assignment": rules}).study
    update_definition(project, study, by=owner, expected_version=project.version)
    run_jobs()
    project.refresh_from_db()


def test_items_overlap_and_quota_can_change_in_the_middle(make_project, owner):
    project = make_project(4, assignment={"labels_per_item": 1, "items_per_annotator": 3})
    first, second = enrol(project), enrol(project)
    assert (len(label(first)), len(label(second))) == (3, 1)
    assert not has_work_for(second)
    add_items(project, 1)
    assert has_work_for(second)
    assert ids(label(second)) == ["i5"]
    redefine(project, owner, labels_per_item=2, items_per_annotator=5)
    assert (len(label(first)), len(label(second))) == (2, 3)
    redefine(project, owner, labels_per_item=1, order="least_annotated")
    assert progress_of(project) == Progress(items=5, complete_items=5, labels=5, labels_wanted=5)


def test_progress_does_not_count_a_lease_as_a_label(make_project):
    project = make_project(2, assignment={"labels_per_item": 1})
    person = enrol(project)
    label(person, most=1)
    next_item(person)
    assert progress_of(project) == Progress(items=2, complete_items=1, labels=1, labels_wanted=2)
