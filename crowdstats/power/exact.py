"""Designs with one independent verdict on each item, whose power has an exact formula."""

from dataclasses import dataclass
from math import isqrt, sqrt

import numpy as np
from scipy.special import betainc, gammaln, ndtri, xlog1py, xlogy

from crowdstats.comparisons.permutation import sign_test_p
from crowdstats.comparisons.ratings import Codes, Floats, Ratings
from crowdstats.power.design import Design, Forecast, require

MOST_TERMS = 400


def _at_least(wins: Floats, trials: Floats, rate: float) -> Floats:
    tail = betainc(np.maximum(wins, 1), np.maximum(trials - wins + 1, 1), rate)
    return np.where(wins > trials, 0, np.where(wins <= 0, 1, tail))


def _wins_needed(trials: Floats, alpha: float) -> Floats:
    """The fewest wins that are significant, or trials + 1 if even a clean sweep is not."""
    guess = np.ceil((trials + 1 - ndtri(alpha / 2) * np.sqrt(trials)) / 2)
    wins = np.clip(guess, trials // 2 + 1, trials + 1)
    while (spare := (wins - 1 > trials / 2) & (sign_test_p(wins - 1, trials) <= alpha)).any():
        wins -= spare
    while (short := (wins <= trials) & (sign_test_p(np.minimum(wins, trials), trials) > alpha)).any():
        wins += short
    return np.asarray(wins)


def _sign_test(trials: Floats, rate: float, alpha: float) -> Floats:
    """Rows: the chances of significance either way, and the mean of wins minus losses in those cases."""
    needed = _wins_needed(trials, alpha)
    right, wrong = (_at_least(needed, trials, chance) for chance in (rate, 1 - rate))
    wins = sum(trials * chance * _at_least(needed - 1, trials - 1, chance) for chance in (rate, 1 - rate))
    return np.array([right, wrong, 2 * wins - trials * (right + wrong)])


@dataclass(frozen=True)
class Preference(Design):
    """Which of two outputs is better? The effect is the win rate minus one half; the test is binomial."""

    @property
    def largest_effect(self) -> float:
        return 0.5

    def forecast(self, effect: float, items: int, alpha: float) -> Forecast:
        right, wrong, lead = _sign_test(np.array([float(items)]), 0.5 + effect, alpha)[:, 0]
        return Forecast.of(right, wrong, lead / items / 2, effect)

    def powers(self, effect: float, items: Codes, alpha: float) -> Floats:
        trials = items.astype(np.float64)
        return _at_least(_wins_needed(trials, alpha), trials, 0.5 + effect)

    def ripple(self, items: int) -> int:
        return 10 + 4 * isqrt(items)

    def simulate(self, effect: float, items: int, rng: np.random.Generator) -> Ratings:
        won = rng.random(items) < 0.5 + effect
        return Ratings.from_preferences(range(items), None, ["a"] * items, ["b"] * items, won)


@dataclass(frozen=True)
class Accuracy(Design):
    """Two systems scored on the same items. The effect is the gap in accuracy; the test is McNemar's."""

    agreement: float  # the share of items that both get right or both get wrong

    def __post_init__(self) -> None:
        require(
            0 <= self.agreement < 1, "The agreement is a share from 0 up to but not including 1, such as 0.9."
        )

    @property
    def largest_effect(self) -> float:
        return 1 - self.agreement

    def forecast(self, effect: float, items: int, alpha: float) -> Forecast:
        differ = 1 - self.agreement
        reach = 7 * sqrt(items * differ * self.agreement) + 7
        first, last = max(0, int(items * differ - reach)), min(items, int(items * differ + reach))
        trials = np.arange(first, last + 1, 1 + (last - first) // MOST_TERMS, dtype=np.float64)
        log_chance = xlogy(trials, differ) + xlog1py(items - trials, -differ)
        log_chance -= gammaln(trials + 1) + gammaln(items - trials + 1)
        chance = np.exp(log_chance - log_chance.max())
        rate = min(1.0, (1 + effect / differ) / 2)
        right, wrong, lead = _sign_test(trials, rate, alpha) @ chance / chance.sum()
        return Forecast.of(right, wrong, lead / items, effect)

    def ripple(self, items: int) -> int:
        # Chance variation in how many items differ smooths the steps out, unless nearly all do.
        return 30 if items * self.agreement < 30 else 0

    def simulate(self, effect: float, items: int, rng: np.random.Generator) -> Ratings:
        draw, differ = rng.random(items), 1 - self.agreement
        only_first, same = draw < (differ + effect) / 2, draw >= differ
        correct = np.concatenate([only_first | same, ~only_first]).astype(np.float64)
        item, system = np.tile(np.arange(items), 2), np.repeat(np.arange(2), items)
        return Ratings(item, None, system, correct, ("a", "b"), "accuracy")
