"""A family of comparisons, corrected together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from math import ceil

import numpy as np

from crowdstats.comparisons.contrast import Contrast
from crowdstats.comparisons.pair import Pair, examine
from crowdstats.comparisons.ratings import Ratings
from crowdstats.comparisons.results import RESAMPLES, Comparison, Settings
from crowdstats.comparisons.wording import sentence
from crowdstats.corrections import adjust
from crowdstats.errors import StatsError

MOST_COMPARISONS = 500


def compare(ratings: Ratings, settings: Settings | None = None) -> list[Comparison]:
    """Compare every two conditions, or each with the baseline."""
    return compare_together([ratings], settings)


def compare_together(questions: Sequence[Ratings], settings: Settings | None = None) -> list[Comparison]:
    """The same for several questions, with one correction over them all."""
    settings = settings or Settings()
    wanted = [(ratings, a, b) for ratings in questions for a, b in _wanted(ratings, settings.baseline)]
    if len(wanted) > MOST_COMPARISONS:
        raise _too_many(len(wanted))
    family = len(wanted) if len(wanted) == 1 else sum(1 for _ in _pairs(wanted, settings))
    if settings.correction != "none":
        # The smallest p-value that resampling can give has to survive the correction.
        needed = ceil(10 * family / settings.alpha)
        settings = replace(settings, resamples=min(max(settings.resamples, needed), RESAMPLES[-1]))
    # Each pair gets the same stream, so that its result does not depend on what else was compared.
    found = [examine(pair, family, np.random.default_rng(settings.seed)) for pair in _pairs(wanted, settings)]
    if not found:
        raise StatsError(
            "No two conditions were rated on the same items. Compare them unpaired, or say what pairs them."
        )
    tested = [result.p for result in found if result.low is not None]
    adjusted = iter(adjust(tested, settings.correction).tolist())
    return [_conclude(result, 1.0 if result.low is None else next(adjusted)) for result in found]


def _pairs(wanted: list[tuple[Ratings, int, int]], settings: Settings) -> Iterator[Pair]:
    for ratings, a, b in wanted:
        rows = ratings.between(a, b)
        if contrast := Contrast.of(rows, True if ratings.outcome == "preference" else settings.paired):
            yield Pair(rows, contrast, settings)


def _wanted(ratings: Ratings, baseline: str | None) -> list[tuple[int, int]]:
    present = np.flatnonzero(np.bincount(ratings.condition)).tolist()
    names = [ratings.conditions[code] for code in present]
    if len(present) < 2:
        where = f" of {ratings.question!r}" if ratings.question else ""
        found = f"all values{where} belong to {names[0]!r}" if names else f"there are no values{where}"
        raise StatsError(f"A comparison needs two conditions, but {found}.")
    if baseline is not None:
        if baseline not in names:
            raise StatsError(f"No condition is called {baseline!r}. Choose from: {', '.join(names[:20])}.")
        base = ratings.conditions.index(baseline)
        return [(code, base) for code in present if code != base]
    if ratings.opponent is not None:
        met = np.unique(ratings.condition * len(ratings.conditions) + ratings.opponent)
        return [(a, b) for a, b in (divmod(code, len(ratings.conditions)) for code in met.tolist()) if a < b]
    if (count := len(present) * (len(present) - 1) // 2) > MOST_COMPARISONS:
        raise _too_many(count)
    return list(combinations(present, 2))


def _too_many(count: int) -> StatsError:
    return StatsError(
        f"That makes {count:,} comparisons, and the limit is {MOST_COMPARISONS}. "
        "Check that you chose the field that names the condition, or compare against one baseline."
    )


def _conclude(result: Comparison, p_adjusted: float) -> Comparison:
    result = replace(result, p_adjusted=p_adjusted, significant=p_adjusted <= result.alpha)
    return replace(result, sentence=sentence(result))
