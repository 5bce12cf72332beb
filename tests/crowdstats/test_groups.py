from itertools import combinations

import numpy as np
import pytest

from crowdstats import aggregate, to_votes
from crowdstats.groups.permutation import compare_groups
from crowdstats.simulate import simulate_crowd


def ambiguous(seed, people=40):
    """People disagree a great deal, item by item, but not by group."""
    crowd, rng = simulate_crowd(300, people, per_item=8, seed=seed), np.random.default_rng(seed)
    return crowd.item, crowd.annotator, (rng.random(2400) < rng.beta(0.7, 0.7, 300)[crowd.item]).astype(int)


def test_each_group_gets_its_own_label_also_where_it_gave_none():
    crowd = simulate_crowd(800, 60, competence=(0.8, 1), minority=15, divisive=0.3, seed=1)
    groups = aggregate(*crowd.columns, method="nutmeg", groups=crowd.groups).groups
    divided = crowd.truth[:, 0] != crowd.truth[:, 1]
    right = groups.label_codes == crowd.truth
    assert (groups.finding, groups.p_value) == ("different", 0.001)
    assert right[groups.n > 0].mean() > 0.94
    assert right[groups.n == 0].mean() > 0.6
    assert groups.divisive_share == pytest.approx(divided.mean(), abs=0.04)
    assert groups.divisive[divided].mean() > 0.6 > 0.2 > groups.divisive[~divided].mean()
    assert groups.agreement.between.alpha.value < groups.agreement.within["minority"].alpha.value


def test_random_groups_seldom_differ():
    p_values = [
        compare_groups(to_votes(*ambiguous(seed)), np.arange(40) % 3, seed).p_value for seed in range(60)
    ]
    assert np.mean(np.array(p_values) <= 0.05) <= 0.1
    assert 0.4 < np.mean(p_values) < 0.6


def test_one_person_from_each_group_on_every_item_is_no_difference():
    rng, p_values = np.random.default_rng(0), []
    for seed in range(30):
        who = (rng.integers(10, size=(300, 3)) * 3 + np.arange(3)).ravel()
        label = rng.random(900) < np.repeat(rng.random(300), 3)
        p_values.append(
            compare_groups(to_votes(np.arange(900) // 3, who, label), np.arange(30) % 3, seed).p_value
        )
    assert np.mean(np.array(p_values) <= 0.05) <= 0.1


def test_ambiguity_is_not_division():
    item, who, label = ambiguous(1)
    label = np.where((item < 45) & (who % 2 == 1), 0, np.where(item < 45, 1, label))
    groups = aggregate(item, who, label, groups={person: person % 2 for person in range(40)}).groups
    assert groups.divisive_share == pytest.approx(0.15, abs=0.04)
    assert groups.lean[0, 1] > 0.1 > -0.1 > groups.lean[1, 1]


def test_without_evidence_every_group_gets_the_items_label():
    result = aggregate(*ambiguous(2), method="nutmeg", groups={person: person % 2 for person in range(40)})
    assert (result.groups.finding, result.groups.divisive_share) == ("no evidence", 0)
    assert np.all(result.groups.probabilities == result.items.probabilities[:, None])


@pytest.mark.parametrize("scale", ["nominal", "interval"])
def test_few_people_are_tested_against_every_split(scale):
    crowd = simulate_crowd(30, 7, per_item=7, classes=3, competence=(0.3, 0.6), seed=3)
    answers = crowd.label.astype(float)[:, None] if scale == "interval" else np.eye(3)[crowd.label]
    table = np.zeros((7, 30, answers.shape[1]))
    table[crowd.annotator, crowd.item] = answers

    def within(few):
        parts = table[list(few)], np.delete(table, few, axis=0)
        return sum(((part - table.mean(0)).sum(0) ** 2).sum() for part in parts)

    expected = np.mean([within(few) >= within((0, 1, 2)) - 1e-9 for few in combinations(range(7), 3)])
    test = compare_groups(to_votes(*crowd.columns, scale=scale), (np.arange(7) < 3).astype(int))
    assert (test.p_value, test.shuffles) == (pytest.approx(expected), 35)


@pytest.mark.parametrize(("people", "finding"), [(4, "untestable"), (6, "suggestive"), (8, "different")])
def test_the_finding_allows_for_how_few_people_there_are(people, finding):
    crowd = simulate_crowd(200, people, per_item=people, minority=people // 2, divisive=0.4)
    assert aggregate(*crowd.columns, groups=crowd.groups).groups.finding == finding


def test_many_groups_lone_people_and_people_with_no_group():
    crowd = simulate_crowd(600, 60, per_item=8, minority=12, divisive=0.3, seed=4)
    names = {person: f"g{person // 12}" for person in range(3, 60)} | {0: "alone", 1: None}
    result = aggregate(*crowd.columns, method="nutmeg", groups=names)
    groups = result.groups
    assert groups.names == ("alone", "g0", "g1", "g2", "g3", "g4")
    assert groups.people.tolist() == [1, 9, 12, 12, 12, 12]
    assert np.all(groups.probabilities[:, 0] == result.items.probabilities)
    assert np.mean(groups.label_codes[:, 1:5] == crowd.truth[:, :1]) > 0.98
    assert np.mean(groups.label_codes[:, 5] == crowd.truth[:, 1]) > 0.85
    assert "no group" in result.notes[0]


@pytest.mark.parametrize("groups", [{}, dict.fromkeys(range(30), "all")])
def test_one_group_is_mace(groups):
    columns = simulate_crowd().columns
    result = aggregate(*columns, method="nutmeg", groups=groups)
    assert (result.groups.finding, result.groups.p_value) == ("untestable", 1)
    assert result.labels == aggregate(*columns, method="mace").labels


def test_attributes_are_ranked_and_corrected():
    crowd = simulate_crowd(600, 60, minority=20, divisive=0.3, seed=5)
    attributes = {
        "noise": {person: person % 2 for person in range(60)},
        "proxy": {person: person >= 30 for person in range(60)},
        "cause": crowd.groups,
    }
    result = aggregate(*crowd.columns, attributes=attributes)
    assert [(a.name, a.finding) for a in result.attributes] == [
        ("cause", "different"),
        ("proxy", "different"),
        ("noise", "no evidence"),
    ]
    assert result.groups.attribute == "cause"
    assert result.groups.p_value == pytest.approx(3 * result.attributes[0].p_value)
