"""The loop that fits every model: EM on expected counts, sped up by SQUAREM."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from crowdstats.arrays import Floats


@dataclass(frozen=True, eq=False)
class Fit:
    probabilities: Floats  # items by classes
    converged: bool = True


@dataclass(frozen=True, eq=False)
class Solution:
    counts: Floats
    converged: bool
    steps: int


def solve(
    step: Callable[[Floats], Floats],
    counts: Floats,
    unit: Floats | float,
    *,
    rounds: int = 100,
    tolerance: float = 1e-4,
) -> Solution:
    """Repeat `step` until the counts, measured in `unit`, stop moving. A round is at most three steps.

    Each round takes two plain steps and leaps along them. A leap that lands worse is taken back.
    """
    reach, steps = 2.0, 0

    def size(change: Floats) -> float:
        scaled = (change / unit).ravel()
        return float(np.sqrt(scaled @ scaled / len(change)))

    for _ in range(rounds):
        once = step(counts)
        steps += 1
        move = once - counts
        distance = size(move)
        if distance < tolerance:
            return Solution(once, True, steps)
        twice = step(once)
        bend = twice - once - move
        length = min(max(distance / max(size(bend), 1e-12), 1.0), reach)
        leap = np.maximum(counts + 2 * length * move + length**2 * bend, twice / 4)
        counts = step(leap)
        steps += 2
        if size(counts - leap) > 2 * distance:
            counts, reach = twice, max(reach / 2, 2.0)
        elif length == reach:
            reach *= 2
    return Solution(counts, False, steps)
