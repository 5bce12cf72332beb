"""P-values adjusted for how many were computed."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Correction = Literal["bh", "holm", "bonferroni", "none"]
CORRECTION_NAMES: dict[Correction, str] = {
    "bh": "Benjamini-Hochberg",
    "holm": "Holm",
    "bonferroni": "Bonferroni",
    "none": "no",
}


def adjust(p_values: ArrayLike, correction: Correction = "bh") -> NDArray[np.float64]:
    p = np.asarray(p_values, dtype=np.float64)
    count = len(p)
    order = np.argsort(p)
    ascending, rank = p[order], np.arange(1, count + 1)
    match correction:
        case "bh":
            ascending = np.minimum.accumulate((ascending * count / rank)[::-1])[::-1]
        case "holm":
            ascending = np.maximum.accumulate(ascending * (count + 1 - rank))
        case "bonferroni":
            ascending = ascending * count
    adjusted = np.empty(count)
    adjusted[order] = np.minimum(ascending, 1)
    return adjusted
