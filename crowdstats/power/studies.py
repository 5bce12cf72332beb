"""Check a plan the long way: simulate complete studies and analyse each as a real one would be."""

import numpy as np

from crowdstats.comparisons import Settings, compare
from crowdstats.power.design import Design


def simulated_power(
    design: Design, effect: float, items: int, alpha: float, *, studies: int = 1000, seed: int = 0
) -> float:
    rng = np.random.default_rng(seed)
    found = 0
    for study in range(studies):
        settings = Settings(alpha=alpha, resamples=1000, seed=study)
        (result,) = compare(design.simulate(effect, items, rng), settings)
        found += result.significant and result.difference > 0
    return found / studies
