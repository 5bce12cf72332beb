"""Whatever the input, the result is finite and coherent, or the refusal is clear."""

import json
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crowdstats import MaceOptions, StatsError, aggregate
from crowdstats.simulate import simulate_crowd

pytestmark = pytest.mark.filterwarnings("error")

METHODS = ["auto", "majority", "dawid-skene", "mace", "hierarchical", "nutmeg"]
SCALES = ["nominal", "ordinal", "interval"]
rows = st.lists(
    st.tuples(st.integers(0, 12), st.integers(0, 7), st.integers(0, 2) | st.integers(-20, 20)),
    min_size=1,
    max_size=70,
)
groupings = st.none() | st.dictionaries(st.integers(0, 8), st.sampled_from("aab") | st.none())


def assert_coherent(result):
    items, people = result.items, result.annotators
    for table in items.probabilities, result.soft_labels():
        assert table.min() >= 0
        np.testing.assert_allclose(table.sum(axis=1), 1, atol=1e-6)
    for column in items.entropy, people.spam_probability, people.competence_low, people.competence_high:
        assert np.all((column >= 0) & (column <= 1))
    assert np.all(people.competence_low <= people.competence)
    assert np.all(people.competence <= people.competence_high)
    assert np.isfinite(people.log_bayes_factor).all()
    assert not people.flagged[people.n < 5].any()
    if result.ratings:
        assert all(np.isfinite(column).all() for column in vars(result.ratings).values())
    if result.groups:
        np.testing.assert_allclose(result.groups.probabilities.sum(axis=2), 1, atol=1e-6)
        np.testing.assert_allclose(result.soft_labels_by_group().sum(axis=2), 1, atol=1e-6)
        assert 0 < result.groups.p_value <= 1
        assert np.isfinite(result.groups.lean).all()
        assert len(result.table("groups")["item"]) == len(items.ids) * len(result.groups.names)
    assert json.dumps(result.summary(), allow_nan=False)
    assert "Agreement" in repr(result)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    rows,
    st.sampled_from(METHODS),
    st.sampled_from(SCALES),
    groupings,
    st.dictionaries(st.integers(0, 14), st.integers(0, 3), max_size=3),
    st.integers(0, 99),
)
def test_any_small_crowd_gives_one_coherent_result_in_any_row_order(rows, method, scale, groups, known, seed):
    options = {"method": method, "scale": scale, "groups": groups, "known": known}
    result = aggregate(*zip(*rows, strict=True), **options)
    assert_coherent(result)
    shuffled = aggregate(*zip(*random.Random(seed).sample(rows, len(rows)), strict=True), **options)
    assert shuffled.summary() == result.summary()
    assert shuffled.table("items") == result.table("items")
    assert shuffled.table("annotators") == result.table("annotators")
    for item in known.keys() & result.labels.keys():
        assert result.labels[item] == known[item]


def many_votes():
    labels = np.random.default_rng(0).choice(3, 10_000, p=[0.2, 0.5, 0.3])
    return [0] * 10_000 + [1, 1], [*range(10_000), 0, 1], [*labels.tolist(), 2, 2]


SHAPES = {
    "one label": ([0], [0], [1]),
    "one label an item": (range(60), [n % 3 for n in range(60)], [n % 2 for n in range(60)]),
    "one class": ([n // 4 for n in range(80)], [n % 4 for n in range(80)], [1] * 80),
    "one annotator": (range(300), [0] * 300, [n % 3 for n in range(300)]),
    "two crowds that share nothing": (
        [n // 2 for n in range(80)],
        [n % 2 + 2 * (n >= 40) for n in range(80)],
        [n // 2 % 2 for n in range(80)],
    ),
    "perfect agreement": (
        [n // 8 for n in range(800)],
        [n % 8 for n in range(800)],
        [n // 8 % 3 for n in range(800)],
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("method", "scale"), list(zip(METHODS, SCALES * 2, strict=True)))
def test_thin_data_accuses_nobody(shape, method, scale):
    result = aggregate(*SHAPES[shape], method=method, scale=scale, groups={n: n // 2 for n in range(8)})
    assert_coherent(result)
    assert not result.annotators.flagged.any()
    assert result.groups.divisive_share == 0


@pytest.mark.parametrize("method", ["auto", "mace", "dawid-skene"])
def test_an_item_with_ten_thousand_votes(method):
    groups = {n: n % 2 for n in range(10_000)} if method == "auto" else None
    result = aggregate(*many_votes(), method=method, groups=groups)
    assert_coherent(result)
    assert result.labels[0] == 1


@pytest.mark.parametrize("scale", SCALES)
def test_groups_that_disagree_on_everything(scale):
    crowd = simulate_crowd(200, 12, per_item=12, classes=3, competence=(1, 1), minority=4, divisive=1)
    result = aggregate(*crowd.columns, groups=crowd.groups, scale=scale, method="nutmeg")
    assert_coherent(result)
    assert result.groups.divisive_share > 0.98
    assert not result.annotators.flagged.any()


def test_someone_who_repeats_an_item_counts_once():
    result = aggregate(*map(list, ["iiiii", "aaabc", "xxyyy"]), method="majority")
    assert result.counts().tolist() == [[1, 2]]
    assert "repeat an item and annotator: 2" in result.notes[0]


def test_blank_labels_are_left_out_and_counted():
    result = aggregate(list("iijkl"), list("ababa"), ["x", " ", None, float("nan"), "NA"])
    assert result.labels == {"i": "x", "l": "NA"}
    assert "blank: 3" in result.notes[0]


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (([], [], []), {}, "no labels"),
        (("ab", "cd", ["", None]), {}, "no labels"),
        (("ab", "c", "xy"), {}, "2 items, 1 annotators"),
        ((["a", None], "cd", "xy"), {}, "Row 2 has a label but no item"),
        (("ab", "cd", [["x"], ["y"]]), {}, "one text or number"),
        (("ab", "cd", "xy"), {"scale": "ordinal"}, "Give the order"),
        (("ab", "cd", ["1", "inf"]), {"scale": "interval"}, "'inf' is not a number"),
        (("ab", "cd", "xy"), {"order": "xz"}, "'y' is not in the order"),
        (("ab", "cd", "xy"), {"method": "best"}, "Choose from auto"),
        (("ab", "cd", "xy"), {"scale": "ratio"}, "Choose from nominal"),
        ((range(3000), [0] * 3000, range(3000)), {}, "3,000 different labels"),
        (({"id": [1]},), {}, "no column 'item' or 'task'"),
    ],
)
def test_refusals_say_what_to_do(columns, options, message):
    with pytest.raises(StatsError, match=message):
        aggregate(*[list(c) if isinstance(c, str) else c for c in columns], **options)


def test_impossible_priors_are_refused():
    with pytest.raises(StatsError, match="above 0"):
        MaceOptions(alpha=0)
