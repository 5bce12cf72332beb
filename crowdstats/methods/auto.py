"""The default: the tempered average of two models that go wrong in different ways."""

import numpy as np

from crowdstats.arrays import shares, softmax, spans
from crowdstats.methods import confusion
from crowdstats.methods.em import Fit
from crowdstats.methods.hierarchical import fit_hierarchical
from crowdstats.methods.mace import MaceFit
from crowdstats.votes import Votes
from crowdstats.warm import Memory


def fit_auto(votes: Votes, mace: MaceFit, memory: Memory | None = None) -> tuple[Fit, str]:
    """The fit, and a phrase that says what it used."""
    small = confusion.fits_in_memory(votes)
    fit = fit_hierarchical(votes, memory) if small else mace.labelled(votes)
    for span in spans(*fit.probabilities.shape):
        tempered = softmax(0.5 * np.log(fit.probabilities[span] + 1e-4))
        fit.probabilities[span] = 0.6 * tempered + 0.4 * shares(votes.tally(mace.competence, span) + 0.1)
    votes.clamp(fit.probabilities)
    return fit, f"{'the hierarchical model' if small else 'MACE'}, tempered and averaged with weighted votes"
