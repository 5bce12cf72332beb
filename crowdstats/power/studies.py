"""Check a plan the long way: simulate complete studies and analyse each as a real one would be."""

import numpy as np

from crowdstats.comparisons import Settings, compare
from crowdstats.power.design import Design, require
from crowdstats.power.simulated import CrowdDesign

MOST_LABELS = 200_000_000


def simulated_power(
    design: Design, effect: float, items: int, alpha: float, *, studies: int = 1000, seed: int = 0
) -> float:
    labels = items * (design.crowd.overlap if isinstance(design, CrowdDesign) else 1)
    require(
        labels * max(studies, 100) <= MOST_LABELS,
        f"{studies:,} studies of {labels:,} labels are too much to simulate. Check a smaller number.",
    )
    rng = np.random.default_rng(seed)
    found = 0
    for study in range(studies):
        settings = Settings(alpha=alpha, resamples=1000, seed=study)
        (result,) = compare(design.simulate(effect, items, rng), settings)
        found += result.significant and result.difference > 0
    return found / studies
