"""False positives and interval coverage of `compare` on simulated studies with no true effect.

python benchmarks/false_positives.py --studies 2000
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from crowdstats.comparisons import Ratings, Settings, compare
from crowdstats.power import PRESETS, Crowd, CrowdPreference, GroupGap, Preference, RatingGap, Variances

Study = Callable[[np.random.Generator], Ratings]
# Like many real studies, and unlike the presets: items and people differ far more in level than in slope.
LEVELS = Variances(annotator=0.12, annotator_slope=0.03, item=0.2, item_slope=0.05, residual=0.15)


def ratings(variances: Variances, annotators: int, overlap: int, items: int) -> Study:
    return lambda rng: RatingGap(Crowd(annotators, overlap), variances).simulate(0, items, rng)


def thinned(study: Study, keep: Callable[[Ratings], np.ndarray]) -> Study:
    def draw(rng: np.random.Generator) -> Ratings:
        full = study(rng)
        return full.where(rng.random(len(full.value)) < keep(full))

    return draw


def on_five_points(study: Study) -> Study:
    def draw(rng: np.random.Generator) -> Ratings:
        full = study(rng)
        return replace(full, value=np.clip(np.round(2 + 4 * full.value), 1, 5))

    return draw


def main_designs(items: int) -> Iterator[tuple[str, Study]]:
    for name, variances in PRESETS.items():
        for people in (3, 10, 50):
            for overlap in (people, min(3, people - 1)):
                crossing = "fully" if overlap == people else f"partly ({overlap})"
                yield f"{name}, {people} annotators, {crossing}", ratings(variances, people, overlap, items)


def awkward_designs(items: int) -> Iterator[tuple[str, Study]]:
    high = PRESETS["high"]
    yield "one label an item, 3 annotators", ratings(high, 3, 1, items)
    yield "8 items, 50 annotators", ratings(high, 50, 50, 8)
    yield "five points near the ceiling", on_five_points(ratings(high, 5, 3, items))
    for people in (3, 20):
        for name, variances in (("high", high), ("levels", LEVELS)):
            full = ratings(variances, people, people, items)
            yield (
                f"{name}, {people} annotators, a third of ratings kept",
                thinned(full, lambda _: np.array(0.33)),
            )
        full = ratings(high, people, people, items)
        yield f"{people} annotators, workloads 1, 1/2, 1/3...", thinned(full, lambda r: 1 / (1 + r.annotator))
    yield "unpaired, 5 annotators", thinned(ratings(high, 5, 5, items), lambda r: r.item % 2 == r.condition)
    for people, overlap in ((5, 5), (5, 1), (20, 2)):
        for name, variances in (("high", high), ("levels", LEVELS)):
            design = GroupGap(Crowd(people, overlap), variances)
            yield (
                f"{name}, groups of {people}, overlap {overlap}",
                lambda rng, d=design: d.simulate(0, items, rng),
            )
    groups = GroupGap(Crowd(30, 6), LEVELS)
    uneven = thinned(lambda rng: groups.simulate(0, items, rng), lambda r: r.annotator < 35)
    yield "groups of 30 and 5", uneven
    yield "preferences, 3 annotators", lambda rng: CrowdPreference(Crowd(3, 3)).simulate(0, items, rng)
    yield "preferences, independent", lambda rng: Preference().simulate(0, items, rng)


def plain_t_rejects(study: Ratings) -> bool:
    """The usual paired test over items, which takes no account of the annotators."""
    cell = 2 * study.item + study.condition
    size = 2 * (study.item.max() + 1)
    counts = np.bincount(cell, minlength=size).reshape(-1, 2)
    means = np.bincount(cell, study.value, size).reshape(-1, 2) / np.maximum(counts, 1)
    gaps = (means[:, 0] - means[:, 1])[counts.all(axis=1)]
    return len(gaps) > 1 and bool(2 * ndtr(-abs(gaps.mean()) / gaps.std(ddof=1) * len(gaps) ** 0.5) < 0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    parser.add_argument("--items", type=int, default=100)
    parser.add_argument("--awkward", action="store_true", help="unbalanced, unpaired and group designs")
    options = parser.parse_args()
    print(f"{'Design':52} false positives  coverage  t test over items")
    for seed, (name, study) in enumerate(
        (awkward_designs if options.awkward else main_designs)(options.items)
    ):
        rng = np.random.default_rng(seed)
        tally = np.zeros(3)
        for number in range(options.studies):
            data = study(rng)
            (result,) = compare(data, Settings(resamples=1000, seed=number))
            tally += result.significant, result.low <= 0 <= result.high, plain_t_rejects(data)
        wrong, covered, plain = tally / options.studies
        print(f"{name:52} {wrong:15.1%} {covered:9.1%} {plain:18.1%}", flush=True)


if __name__ == "__main__":
    main()
