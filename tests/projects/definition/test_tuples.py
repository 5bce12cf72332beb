from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from projects.definition import load_study
from projects.definition.tuples import balanced_tuples
from tabular import TableError

BWS = "#\n  - {annotation_type: bws, name: b, description: Compare}\n"


@given(st.integers(12, 60), st.integers(2, 5), st.integers(0, 99))
def test_items_appear_equally_often_in_different_tuples(items, size, seed):
    tuples = balanced_tuples(items, size, 2 * items, seed)
    assert len(set(map(frozenset, tuples))) == 2 * items
    assert {len(set(members)) for members in tuples} == {size}
    appearances = Counter(member for members in tuples for member in members)
    assert len(appearances) == items
    assert max(appearances.values()) - min(appearances.values()) <= 2


def test_pairs_rarely_meet_twice():
    pairs = Counter(
        pair for members in balanced_tuples(100, 4, 200, 1) for pair in combinations(sorted(members), 2)
    )
    assert sum(count > 1 for count in pairs.values()) < 0.01 * len(pairs)


def test_a_small_pool_gives_each_possible_tuple_once():
    assert len(set(map(frozenset, balanced_tuples(5, 4, 10, 1)))) == 5


def test_a_file_of_single_items_always_gives_the_same_tuples(write):
    loaded = load_study(
        write(BWS, {"items.csv": "id,text\n" + "".join(f"{n},Text {n}\n" for n in range(20))})
    )
    items = [row.item for row in loaded.items()]
    assert items == [row.item for row in loaded.items()]
    appearances = Counter(member["id"] for item in items for member in item.data["bws_items"])
    assert (len(items), set(appearances.values())) == (40, {8})


def test_ready_made_tuples_are_kept(write):
    loaded = load_study(
        write(BWS + "data_files: [t.jsonl]", {"t.jsonl": '{"id": "t", "text": ["a", "b", "c"]}'})
    )
    (row,) = loaded.items()
    assert loaded.study.questions[1].coerce({"best": "C", "worst": "a"}, row.item) == {
        "best": "c",
        "worst": "a",
    }


def test_too_few_items_for_a_tuple(write):
    with pytest.raises(TableError, match="need 4 items"):
        list(load_study(write(BWS)).items())
