"""Whether people favour whichever of two outputs is shown first."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from crowdstats.comparisons.permutation import sign_test_p
from crowdstats.comparisons.ratings import Codes
from crowdstats.diagnostics.evidence import FEWEST_ANSWERS, FEWEST_OWN_ANSWERS, LEVEL, clearly
from crowdstats.diagnostics.findings import Finding, Person, verdict

LEAN, OWN_LEAN = 0.04, 0.15
LEAST_SWAPPED = 0.3


def position_bias(
    question: str,
    annotator: Codes,
    people: Sequence[str],
    chose_first: NDArray[np.bool_],
    swapped: NDArray[np.bool_],
) -> Finding:
    """Leave ties out. With sides drawn at random, the first wins half the time whatever people prefer."""
    if len(chose_first) < FEWEST_ANSWERS:
        return Finding(
            "position", question, "unchecked", f"It takes {FEWEST_ANSWERS} answers that are not ties."
        )
    if not LEAST_SWAPPED <= swapped.mean() <= 1 - LEAST_SWAPPED:
        text = "The sides were not drawn at random, so a bias looks like a preference. Randomise the sides."
        return Finding("position", question, "unchecked", text)

    # Counting equally many answers with each arrangement keeps an uneven draw from passing for a bias.
    cell = 2 * annotator + swapped
    shown = np.bincount(cell, minlength=2 * len(people)).reshape(-1, 2)
    first = np.bincount(cell, chose_first, 2 * len(people)).reshape(-1, 2)
    balanced = 2.0 * shown.min(axis=1)
    own = (first / np.maximum(shown, 1)).mean(axis=1)
    p = np.where(balanced >= FEWEST_OWN_ANSWERS, sign_test_p(own * balanced, balanced), np.nan)
    share, total = float((first.sum(axis=0) / shown.sum(axis=0)).mean()), 2.0 * shown.sum(axis=0).min()
    return Finding(
        "position",
        question,
        verdict(abs(share - 0.5) >= LEAN and bool(sign_test_p(share * total, total) <= LEVEL)),
        f"The output shown first won {share:.0%} of the time. Without a bias it would win 50%.",
        share - 0.5,
        tuple(
            Person(
                people[at], float(own[at] - 0.5), f"Chose the output shown first {own[at]:.0%} of the time."
            )
            for at in np.flatnonzero(clearly(p) & (np.abs(own - 0.5) >= OWN_LEAN)).tolist()
        ),
    )
