import numpy as np
import pytest

from crowdstats import StatsError, best_worst, bradley_terry, choices, rank_scores


def test_two_options_give_the_log_odds_and_a_tie_is_half_a_win():
    scores = bradley_terry(["a"] * 400, ["b"] * 400, ["a"] * 250 + ["b"] * 50 + [None] * 100)
    assert scores.score[0] - scores.score[1] == pytest.approx(np.log(3), abs=0.01)
    assert scores.high[0] - scores.low[0] == pytest.approx(1.96 / np.sqrt(400 * 0.75 * 0.25), rel=0.01)
    assert scores.ranking() == ["a", "b"]


@pytest.mark.parametrize("size", [2, 5])
@pytest.mark.parametrize("exact", [1000, 0])
def test_intervals_cover_planted_strengths(size, exact, monkeypatch):
    monkeypatch.setattr(choices, "MOST_FOR_EXACT_INTERVALS", exact)
    rng = np.random.default_rng(size)
    strength = rng.normal(0, 0.7, 150)
    shown = np.argsort(rng.random((8000 // size, 150)))[:, :size]
    order = np.argsort(-strength[shown] - rng.gumbel(size=shown.shape))
    scores = rank_scores(np.take_along_axis(shown, order, 1).tolist())
    strength -= strength.mean()
    assert np.mean((scores.low <= strength) & (strength <= scores.high)) == pytest.approx(0.95, abs=0.04)


def test_an_unbeaten_option_is_finite_and_islands_are_pointed_out():
    scores = rank_scores([["a", "b"]] * 20 + [{"c": 1, "d": 1}])
    assert np.isfinite(scores.high).all()
    assert scores.score[2] == pytest.approx(scores.score[3])
    assert "2 sets" in scores.notes[0]


def test_best_worst_counts():
    scores = best_worst(["abcd", "abcd", "abce"], "aab", "dce")
    assert dict(zip(scores.options, scores.score, strict=True)) == pytest.approx(
        {"a": 2 / 3, "b": 1 / 3, "c": -1 / 3, "d": -1 / 2, "e": -1}
    )
    assert "too few" in best_worst(["abc"], "a", "c").reliability.reason


@pytest.mark.parametrize(("noise", "low", "high"), [(0.2, 0.95, 1), (100, -0.3, 0.3)])
def test_split_half_reliability_tells_signal_from_noise_in_any_row_order(noise, low, high):
    rng = np.random.default_rng(0)
    shown = np.repeat(np.argsort(rng.random((160, 80)))[:, :4], 4, axis=0)
    felt = rng.normal(size=80)[shown] + rng.normal(0, noise, shown.shape)
    columns = (
        shown.tolist(),
        shown[range(640), felt.argmax(1)].tolist(),
        shown[range(640), felt.argmin(1)].tolist(),
    )
    reliability = best_worst(*columns).reliability
    assert low < reliability.value < high
    assert best_worst(*(column[::-1] for column in columns)).reliability == reliability


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bradley_terry("a", "b", "c"), "Row 1 needs two different options"),
        (lambda: bradley_terry("a", "bb", "a"), "differ in length"),
        (lambda: rank_scores([["a", "b"], ["a", "a"]]), "Row 2 must rank"),
        (lambda: rank_scores([]), "no judgements"),
        (lambda: best_worst(["abc"], "a", "z"), "among the options shown"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(StatsError, match=message):
        call()
