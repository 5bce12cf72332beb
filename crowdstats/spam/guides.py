"""What everyone else's labels suggest about each label.

A guide takes the number of a block of items. For each label in the block it gives a score for every class: up
to a factor, the log of how much likelier than usual that class is, with the label itself left out.
"""

from collections.abc import Callable

import numpy as np

from crowdstats.arrays import Bools, Floats, row_sums, runs, shares, total
from crowdstats.methods.nutmeg import NutmegFit
from crowdstats.ratings import fit_ratings
from crowdstats.votes import Votes

Guide = Callable[[int], Floats]


def by_votes(votes: Votes, competence: Floats) -> Guide:
    """Each other vote speaks for the classes that often appear beside it, so a near miss is still reading."""
    classes, base, trust = len(votes.classes), votes.base_rates, np.sqrt(competence)
    together = classes * (2 * np.outer(base, base) + np.diag(base))
    for span in votes.item_spans:
        tally, rows = votes.tally(trust, span), votes.labels_of(span)
        mass = row_sums(tally) + 1
        own = trust[votes.annotator[rows]] ** 2 / mass[votes.item[rows] - span.start, 0]
        together += np.maximum((tally / mass).T @ tally - np.diag(total(votes.label[rows], own, classes)), 0)
    margins = together.sum(axis=0)
    affinity = np.log(together * margins.sum() / np.outer(margins, margins)).astype(votes.dtype)

    def guide(block: int) -> Floats:
        span = votes.item_spans[block]
        tally, rows = votes.tally(trust, span), votes.labels_of(span)
        item, own = votes.item[rows] - span.start, trust[votes.annotator[rows], None].astype(votes.dtype)
        scores: Floats = (tally @ affinity)[item] - own * affinity[votes.label[rows]]
        scores /= row_sums(tally)[item] - own + 1
        return scores

    return guide


def by_ratings(votes: Votes) -> Guide:
    """The item's score from the other raters, against the scores at which each class is usually given."""
    fit, classes = fit_ratings(votes), len(votes.classes)
    weight = (fit.gain / fit.noise)[votes.annotator]
    evidence = fit.evidence[votes.item] - weight * (fit.standard - fit.bias[votes.annotator])
    others = evidence / (fit.precision[votes.item] - weight * fit.gain[votes.annotator] + 1 / fit.spread)
    usual = total(votes.label, others, classes) / (votes.habits.sum(axis=0) + 3)
    if np.cov(others, fit.standard, ddof=0)[0, 1] <= 0:
        usual[:] = 0
    variance = np.mean((others - usual[votes.label]) ** 2) + 1e-3

    def guide(block: int) -> Floats:
        scores: Floats = others[votes.labels_of(votes.item_spans[block]), None] * usual - usual**2 / 2
        scores /= variance
        return scores.astype(votes.dtype, copy=False)

    return guide


def by_group(votes: Votes, fit: NutmegFit) -> Guide:
    """What the annotator's own group reads in the item."""
    base = votes.base_rates.astype(votes.dtype)
    return lambda block: np.log(0.9 * fit.expected_readings(block) / base + 0.1)


def by_suspects(votes: Votes, suspects: Bools) -> Guide:
    """How far the other suspects on the item departed from their own habits."""
    classes, habits = len(votes.classes), shares(votes.habits).astype(votes.dtype)
    points = np.arange(classes) - (classes - 1) / 2

    def guide(block: int) -> Floats:
        rows = votes.labels_of(votes.item_spans[block])
        scores = np.zeros((rows.stop - rows.start, classes), votes.dtype)
        theirs = np.flatnonzero(suspects[votes.annotator[rows]])
        if len(theirs):
            surprise = -habits[votes.annotator[rows][theirs]]
            surprise[np.arange(len(theirs)), votes.label[rows][theirs]] += 1
            first = runs(votes.item[rows][theirs])
            n = np.diff(first, append=len(theirs))
            scores[theirs] = np.repeat(np.add.reduceat(surprise, first), n, axis=0) - surprise
            scores[theirs] /= np.repeat(n, n)[:, None]
        return scores if votes.value is None else np.outer(scores @ points, points / points.var())

    return guide
