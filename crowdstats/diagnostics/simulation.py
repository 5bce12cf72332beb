"""Simulated ratings with a chosen bias planted in them, to show what each check can find."""

from dataclasses import replace

import numpy as np

from crowdstats.comparisons.ratings import Floats
from crowdstats.diagnostics.answers import Answers, Scale
from crowdstats.power.design import Crowd


def simulate(
    rng: np.random.Generator,
    bias: str = "",
    *,
    biased: int = 30,
    annotators: int = 30,
    items: int = 600,
    overlap: int = 4,
    scale: Scale | None = None,
) -> tuple[Answers, Answers]:
    """A question and its reverse-worded twin. The first `biased` people have the bias."""
    scale = scale or Scale(1, 5)
    item, annotator = Crowd(annotators, overlap).deal(items, rng)
    names = [f"p{number}" for number in range(annotators)]
    blank = Answers(
        "plain", scale, item, annotator, np.full(len(item), scale.low), names, rng.random(len(item))
    )
    truth = rng.uniform(0.05, 0.95, items)[item]
    felt = truth + rng.normal(0, 0.05, annotators)[annotator]
    previous = np.empty(len(item))
    previous[blank.sequence] = np.roll(truth[blank.sequence], 1)
    early = blank.turn < 3
    first = np.bincount(annotator[early], truth[early]) / np.bincount(annotator[early])
    progress = blank.turn / np.bincount(annotator)[annotator]

    def answered(level: Floats) -> Floats:
        plain = level + rng.normal(0, 0.1, len(item))
        bent = {
            "": plain,
            "acquiescence": plain + 0.2,
            "central_tendency": 0.5 + (plain - 0.5) * 0.3,
            "extremes": 0.5 + (plain - 0.5) * 6,
            "ceiling": plain + 0.6,
            "unused_points": np.maximum(plain, 0.4),
            "anchoring": plain + 0.7 * (first[annotator] - 0.5) * ~early,
            "carry_over": plain + 0.4 * (previous - 0.5),
            "drift": plain + 0.35 * (progress - 0.5),
        }[bias]
        position = np.clip(np.where(annotator < biased, bent, plain), 0, 1)
        return np.asarray(scale.low + np.round(position * (scale.points - 1)) * scale.step)

    return replace(blank, value=answered(felt)), replace(blank, question="reversed", value=answered(1 - felt))
