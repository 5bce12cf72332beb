"""How far labels follow each guide: a conditional logit, fitted on a sample of the labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crowdstats.arrays import Bools, Floats, Ints, renumber, softmax, total
from crowdstats.spam.guides import Guide
from crowdstats.votes import Votes

SAMPLE = 200_000  # labels times classes
LEAST_SIGNAL = 3.0  # standard errors
GROUP_PRIOR = 10.0
ENOUGH_COMPANY = 200  # labels beside one from the same group


@dataclass(frozen=True, eq=False)
class Regression:
    slopes: Floats
    errors: Floats
    signal: float  # how many standard errors all the slopes together are from 0


@dataclass(frozen=True, eq=False)
class Sample:
    scores: Floats  # guides by labels by classes
    label: Ints
    annotator: Ints
    base: Floats

    def regress(
        self, rows: Bools | slice = slice(None), guides: int | None = None, centre: Floats | None = None
    ) -> Regression:
        """Damped Newton steps, on the first so many guides. The slopes are shrunk toward `centre`."""
        scores, label = self.scores[:guides, rows], self.label[rows]
        slopes, flat = np.zeros(len(scores)), scores.reshape(len(scores), -1)
        ridge, centre = (0.1, slopes.copy()) if centre is None else (GROUP_PRIOR, centre)
        observed, curvatures = scores[:, np.arange(len(label)), label].sum(axis=1), []
        for _ in range(25):
            chances = softmax(np.tensordot(slopes, scores, 1) + self.base)
            means = np.einsum("grk,rk->gr", scores, chances)
            curvatures.append(
                (flat * chances.ravel()) @ flat.T - means @ means.T + ridge * np.eye(len(slopes))
            )
            move = np.linalg.solve(curvatures[-1], observed - means.sum(axis=1) - ridge * (slopes - centre))
            slopes += move / max(1.0, float(np.abs(move @ flat).max(initial=0)) / 3)
            if np.abs(move).max() < 1e-3:
                break
        errors = np.sqrt(np.linalg.inv(curvatures[-1]).diagonal())
        return Regression(slopes, errors, float(np.sqrt(max(slopes @ curvatures[0] @ slopes, 0))))


def sample_of(votes: Votes, guides: Sequence[Guide], wanted: Bools) -> Sample:
    blocks = range(0, len(votes.item_spans), max(1, len(votes.item_spans) // 3))
    scores, picks = [], []
    for block in blocks:
        rows = votes.labels_of(votes.item_spans[block])
        picked = np.flatnonzero(wanted[rows])
        picked = picked[:: 1 + len(picked) * len(blocks) * len(votes.classes) // SAMPLE]
        scores.append(np.stack([guide(block)[picked] for guide in guides]).astype(float))
        picks.append(picked + rows.start)
    sample = np.concatenate(picks)
    return Sample(
        np.concatenate(scores, axis=1), votes.label[sample], votes.annotator[sample], np.log(votes.base_rates)
    )


def usual_slopes(votes: Votes, guides: Sequence[Guide], side: Ints, groups: int) -> tuple[Floats, bool]:
    """Annotators by guides: the slopes of each person's side. Also whether the crowd follows them at all."""
    sample = sample_of(votes, guides, (votes.per_item > 1)[votes.item])
    crowd = sample.regress()
    if crowd.slopes.max() <= 0:
        return np.zeros((len(side), len(guides))), False
    slopes = np.tile(crowd.slopes, (side.max() + 1, 1))
    if len(slopes) > 1:
        _, cell, size = renumber(votes.item * np.int64(len(slopes)) + side[votes.annotator])
        company = total(side[votes.annotator], size[cell] > 1, len(slopes))
        for place in range(len(slopes)):
            own = side[sample.annotator] == place
            # A side that follows neither the crowd nor itself has no view to be judged by, and must not hide
            # its members. A real group gets the benefit of the doubt until they have met often.
            tested = place >= groups or company[place] >= ENOUGH_COMPANY
            if tested and sample.regress(own).signal < LEAST_SIGNAL:
                slopes[place] = [max(sample.regress(guides=1).slopes[0], 0), 0]
            else:
                slopes[place] = sample.regress(own, centre=crowd.slopes).slopes
    return slopes[side], crowd.signal >= LEAST_SIGNAL
