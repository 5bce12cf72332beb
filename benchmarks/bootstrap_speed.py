"""Aril's whole comparison against `scipy.stats.bootstrap` for the same statistic, on simulated ratings.

python benchmarks/bootstrap_speed.py --ratings 100000 --resamples 10000
"""

import argparse
import time
from dataclasses import replace

import numpy as np
from scipy.stats import bootstrap

from crowdstats.comparisons import Settings, compare
from crowdstats.comparisons.contrast import Contrast
from crowdstats.power import PRESETS, Crowd, RatingGap


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratings", type=int, default=100_000)
    parser.add_argument("--resamples", type=int, default=10_000)
    options = parser.parse_args()
    settings = Settings(resamples=options.resamples)
    for annotators, overlap in ((500, 1), (200, 5), (50, 50)):
        rng = np.random.default_rng(overlap)
        study = RatingGap(Crowd(annotators, overlap), PRESETS["high"]).simulate(
            0.02, options.ratings // 2 // overlap, rng
        )
        start = time.process_time()
        (crossed,) = compare(study, settings)
        ours = time.process_time() - start
        (by_items,) = compare(replace(study, annotator=None), settings)

        # SciPy gets the ratings already paired, which halves its work, and its cheapest kind of interval.
        gaps = study.value[study.condition == 0] - study.value[study.condition == 1]
        cheap = {"n_resamples": options.resamples, "method": "percentile", "batch": 20, "rng": rng}
        start = time.process_time()
        bootstrap((gaps,), np.mean, **cheap)
        theirs = time.process_time() - start
        per_item = Contrast.of(study, paired=True).item_means @ [1, -1]
        low, high = bootstrap((per_item,), np.mean, **cheap).confidence_interval

        print(f"{len(study.value):,} ratings, {annotators} annotators, overlap {overlap}")
        print(f"  Aril {ours:.3f} s, SciPy {theirs:.2f} s of CPU: {theirs / ours:.0f} times faster")
        print(f"  over items: Aril {by_items.low:.4f} to {by_items.high:.4f}, SciPy {low:.4f} to {high:.4f}")
        print(f"  over items and annotators: {crossed.low:.4f} to {crossed.high:.4f}")


if __name__ == "__main__":
    main()
