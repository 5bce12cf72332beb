"""What cutting a slider into equal bins does to agreement."""

from dataclasses import dataclass

import numpy as np

from crowdstats.agreement import krippendorff_alpha
from crowdstats.comparisons.ratings import Floats
from crowdstats.diagnostics.answers import Answers
from crowdstats.diagnostics.evidence import FEWEST_ANSWERS
from crowdstats.diagnostics.findings import Finding, verdict

BINS = (2, 3, 5, 7, 10)
WORTHWHILE_GAIN, BEARABLE_LOSS = 0.1, 0.05


@dataclass(frozen=True)
class Alphas:
    exact: float  # Krippendorff's nominal alpha: the very same answer
    near: float  # his interval alpha, which falls as bins lose detail


def _alphas(answers: Answers, values: Floats) -> Alphas:
    exact = krippendorff_alpha(answers.item, values, "nominal", seed=None).value
    return Alphas(exact or 0, krippendorff_alpha(answers.item, values, "interval", seed=None).value or 0)


def binning(answers: Answers) -> Finding:
    """Advises the fewest bins that keep the detail, if they raise exact agreement."""
    if (~np.isnan(answers.of_others(answers.value))).sum() < FEWEST_ANSWERS:
        text = f"It takes {FEWEST_ANSWERS} answers on items that several people rated."
        return Finding("binning", answers.question, "unchecked", text)
    raw = _alphas(answers, answers.value)
    binned = {
        bins: _alphas(answers, np.minimum(np.floor(answers.position * bins + 1e-9), bins - 1))
        for bins in BINS
    }
    helpful = [
        bins
        for bins, alphas in binned.items()
        if alphas.exact >= raw.exact + WORTHWHILE_GAIN and alphas.near >= raw.near - BEARABLE_LOSS
    ]
    text, gain = "Bins would not raise exact agreement much without losing detail.", 0.0
    if helpful:
        best = binned[helpful[0]]
        gain = best.exact - raw.exact
        text = (
            f"With {helpful[0]} bins, exact agreement (nominal alpha) rises from {raw.exact:z.2f} to "
            f"{best.exact:.2f}, while interval alpha goes from {raw.near:z.2f} to {best.near:z.2f}."
        )
    rows = [("none", raw), *((str(bins), alphas) for bins, alphas in binned.items())]
    table = (
        ("Bins", "Nominal alpha", "Interval alpha"),
        *((name, f"{a.exact:z.2f}", f"{a.near:z.2f}") for name, a in rows),
    )
    return Finding("binning", answers.question, verdict(bool(helpful)), text, gain, table=table)
