import numpy as np
import pytest

from crowdstats import aggregate
from crowdstats.simulate import simulate_crowd


def test_scores_allow_for_harsh_timid_and_noisy_raters():
    crowd, rng = simulate_crowd(600, 25, per_item=4), np.random.default_rng(0)
    truth, bias, noise = rng.normal(50, 15, 600), rng.normal(0, 10, 25), rng.uniform(3, 15, 25)
    gain, who = np.linspace(0.6, 1.4, 25), crowd.annotator
    rating = 50 + bias[who] - bias.mean() + gain[who] * (truth[crowd.item] - 50) + rng.normal(0, noise[who])
    result = aggregate(crowd.item, who, rating, scale="interval")
    ratings = result.ratings
    assert np.abs(ratings.score - truth).mean() < 0.7 * np.abs(rating.reshape(-1, 4).mean(1) - truth).mean()
    assert np.mean((ratings.low <= truth) & (truth <= ratings.high)) == pytest.approx(0.95, abs=0.03)
    assert np.corrcoef(ratings.bias, bias)[0, 1] > 0.98
    assert np.corrcoef(ratings.noise, noise)[0, 1] > 0.9
    assert result.items.labels == pytest.approx(ratings.score)
    assert len(result.classes) == 7


def test_unanimous_ratings_score_as_given_and_known_ones_stand():
    item = np.repeat(np.arange(40), 3)
    result = aggregate(item, np.tile(range(3), 40), item % 5 + 1, scale="interval", known={0: 2.5})
    assert result.items.labels == pytest.approx([2.5, *(np.arange(1, 40) % 5 + 1)], abs=0.1)


def test_spellings_of_one_number_are_one_rating_in_numeric_order():
    result = aggregate([1, 1, 2, 2], [1, 2, 1, 2], ["10", "10.0", "9.0", "9.0"], scale="ordinal")
    assert result.classes == ("9.0", "10")
    assert result.agreement.alpha.value == 1


def test_words_take_their_places_from_the_order():
    words, order = ["high", "high", "low", "mid"], ["low", "mid", "high", "top"]
    result = aggregate([1, 1, 2, 2], [1, 2, 1, 2], words, scale="ordinal", order=order)
    numbers = aggregate([1, 1, 2, 2], [1, 2, 1, 2], [3, 3, 1, 2], scale="ordinal", order=[1, 2, 3, 4])
    assert result.classes == tuple(order)
    assert result.ratings.score.tolist() == numbers.ratings.score.tolist()


def test_a_slip_of_the_finger_spoils_nothing():
    crowd, rng = simulate_crowd(300, 15), np.random.default_rng(1)
    truth = rng.uniform(20, 80, 300)
    rating = np.where(np.arange(1500) == 7, 5e6, truth[crowd.item] + rng.normal(0, 4, 1500))
    result = aggregate(crowd.item, crowd.annotator, rating, scale="interval")
    assert np.abs(result.ratings.score - truth).max() < 10
    assert result.notes == ("Numbers far from the others on their item, whose pull is capped: 1.",)


def test_large_amounts_do_not_swamp_small_ones():
    crowd, rng = simulate_crowd(400, 20), np.random.default_rng(2)
    truth = rng.lognormal(4, 2, 400)
    rating = truth[crowd.item] * rng.lognormal(np.linspace(-0.4, 0.4, 20)[crowd.annotator], 0.2)
    result = aggregate(crowd.item, crowd.annotator, rating, scale="interval")
    assert np.abs(np.log(result.ratings.score / truth)).mean() < 0.09
    assert "log scale" in result.notes[0]
