"""The default: the hierarchical model, pooled with votes that are weighted by the skill it finds.

A model that takes labels as independent grows surer with every label, though people err together. Vote shares
do not: labels that split 7 to 3 stay uncertain, however many come in. The product of the two, each raised to
a power, is more accurate than either, and far better calibrated. The powers are the same for all data, and
`benchmarks/aggregation_accuracy.py` checks them by leaving out whole data sets.
"""

import numpy as np

from crowdstats.arrays import Floats, row_sums, shares, spans, total
from crowdstats.methods import confusion
from crowdstats.methods.em import Fit
from crowdstats.methods.hierarchical import STRENGTH, fit_hierarchical
from crowdstats.methods.mace import MaceFit
from crowdstats.votes import Votes
from crowdstats.warm import Memory

MODEL_POWER, VOTE_POWER = 0.25, 0.75
MODEL_DOUBT = 0.02  # the chance that the model is simply wrong about an item


def fit_auto(votes: Votes, mace: MaceFit, memory: Memory | None = None) -> tuple[Fit, str]:
    """The fit, and a phrase that says what it used."""
    if confusion.fits_in_memory(votes):
        fit, name = fit_hierarchical(votes, memory), "the hierarchical model"
    else:
        fit, name = mace.labelled(votes), "MACE"
    table, classes = fit.probabilities, len(votes.classes)
    weights = vote_weights(votes, table)
    spare = spare_votes(votes, weights)
    for span in spans(*table.shape):
        model, tally = table[span] + MODEL_DOUBT / classes, votes.tally(weights, span) + spare / classes
        table[span] = shares(model**MODEL_POWER * tally**VOTE_POWER)
    votes.clamp(table)
    return fit, f"{name}, pooled with votes weighted by skill"


def vote_weights(votes: Votes, probabilities: Floats) -> Floats:
    """The square of each annotator's accuracy beyond chance, scaled so that the average label weighs 1."""
    n = votes.per_annotator
    right = total(votes.annotator, probabilities[votes.item, votes.label], len(n))
    accuracy = (right + STRENGTH * right.sum() / len(votes)) / (n + STRENGTH)
    chance = shares(votes.habits + STRENGTH * votes.base_rates) @ probabilities.mean(axis=0, dtype=float)
    weights: Floats = np.clip((accuracy - chance) / np.maximum(1 - chance, 1e-9), 0.01, 0.99) ** 2
    return weights / float(weights @ n / len(votes))


def spare_votes(votes: Votes, weights: Floats) -> float:
    """Votes to spread over all classes: few if people mostly agree, about one if they agree by chance."""
    differing, pairs = 5.0, 20.0  # with little overlap, assume a middling task
    for span in votes.item_spans:
        tally, rows = votes.tally(weights, span), votes.labels_of(span)
        mass = row_sums(tally)[:, 0]
        own = total(votes.item[rows] - span.start, weights[votes.annotator[rows]] ** 2, len(mass))
        differing += float(np.sum(mass - row_sums(tally**2)[:, 0] / mass))
        pairs += float(np.sum(mass - own / mass))
    return min(1.1 * differing / pairs / max(float(1 - votes.base_rates @ votes.base_rates), 1e-9), 1.5)
