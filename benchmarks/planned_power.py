"""Do complete simulated studies of the planner's size reach its power? And how long does planning take?

python benchmarks/planned_power.py --studies 2000
"""

import argparse
import time

from crowdstats.power import (
    PRESETS,
    Accuracy,
    Crowd,
    CrowdPreference,
    GroupGap,
    Preference,
    RatingGap,
    Target,
    Variances,
    plan,
    power_curve,
    simulated_power,
)

LOW, HIGH = PRESETS["low"], PRESETS["high"]
LENIENT = Variances(annotator=0.12, annotator_slope=0.03, item=0.2, item_slope=0.05, residual=0.15)
CASES = [
    ("win rate 0.65", Preference(), 0.15, 1),
    ("accuracy gap 0.02, agreement 0.9", Accuracy(0.9), 0.02, 1),
    ("win rate 0.65, 10 annotators, overlap 3", CrowdPreference(Crowd(10, 3)), 0.15, 1),
    ("win rate 0.6, 40 annotators, overlap 1", CrowdPreference(Crowd(40, 1)), 0.1, 1),
    ("ratings, low, 3 annotators, gap 0.3", RatingGap(Crowd(3, 3), LOW), 0.3, 1),
    ("ratings, low, 10 annotators, overlap 3, gap 0.1", RatingGap(Crowd(10, 3), LOW), 0.1, 1),
    ("ratings, high, 10 annotators, gap 0.25", RatingGap(Crowd(10, 10), HIGH), 0.25, 1),
    ("ratings, high, 50 annotators, overlap 3, gap 0.12", RatingGap(Crowd(50, 3), HIGH), 0.12, 1),
    ("ratings, high, 50 annotators, gap 0.2", RatingGap(Crowd(50, 50), HIGH), 0.2, 1),
    ("ratings, high, 20 annotators, overlap 1, 3 tests", RatingGap(Crowd(20, 1), HIGH), 0.22, 3),
    (
        "ratings, outputs apart, lenient people, gap 0.07",
        RatingGap(Crowd(20, 2), LENIENT, together=False),
        0.07,
        1,
    ),
    ("groups of 6, low, overlap 2, gap 0.1", GroupGap(Crowd(6, 2), LOW), 0.1, 1),
    ("groups of 30, high, overlap 3, gap 0.1", GroupGap(Crowd(30, 3), HIGH), 0.1, 1),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    studies = parser.parse_args().studies
    print(f"{'Design':52}  items  planned  simulated  plan and curve")
    for seed, (name, design, effect, comparisons) in enumerate(CASES):
        target = Target(comparisons=comparisons)
        start = time.process_time()
        found = plan(design, target, effect=effect)
        power_curve(design, target, effect, 2 * found.items)
        spent = time.process_time() - start
        reached = simulated_power(design, effect, found.items, target.level, studies=studies, seed=seed)
        print(
            f"{name:52} {found.items:6} {found.forecast.power:8.1%} {reached:10.1%} {spent * 1000:12.0f} ms",
            flush=True,
        )


if __name__ == "__main__":
    main()
