"""How likely each person's labels are if they follow the items with a given strength.

    P(class k) is proportional to base rate[k] * own taste[k] * exp(strength * guide's score[k])

Strength 1 is the crowd's, 0 ignores the items, and below 0 opposes them. Own taste is learned from the
person's earlier labels alone, so the product over labels is a proper marginal likelihood: a harsh or lenient
rater pays a little for their taste once, and nothing for it after that.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from crowdstats.arrays import Bools, Floats, Ints, runs, spans, total
from crowdstats.spam.guides import Guide
from crowdstats.votes import Votes

TASTE_PRIOR = 5.0  # labels' worth of belief that a person's taste is the crowd's
# More of one person's labels would only repeat the verdict. With many classes, each label says more.
MOST_LABELS, MOST_LABELS_OF_MANY_CLASSES = 1000, 200
BATCH = 1 << 15
MOST_SCORE = 8.0  # keeps the strongest tilt within single precision


@dataclass(frozen=True, eq=False)
class Likelihoods:
    habits: Floats  # annotators by classes, over the labels that were used
    with_taste: Floats  # annotators by strengths, in logs
    without_taste: Floats


def likelihoods(
    votes: Votes, guides: Sequence[Guide], slopes: Floats, strengths: Floats, used: Bools
) -> Likelihoods:
    """`slopes` gives each annotator's weight on each guide at strength 1. Only the labels in `used` count."""
    people, classes = votes.habits.shape
    base = votes.base_rates[:, None].astype(np.float32)
    prior, slopes = TASTE_PRIOR * (0.75 * base + 0.25 / classes), slopes.astype(np.float32)
    given = np.zeros((classes, people), np.float32)
    expected = np.zeros((len(strengths), classes, people), np.float32)
    with_taste, without_taste = np.zeros((2, people, len(strengths)))
    for who, label, scores in _batches(votes, guides, slopes, used):
        history, chosen = _History(who), label * len(label) + np.arange(len(label))
        taste = history.before((np.arange(classes)[:, None] == label).astype(np.float32), given) + prior
        for at, strength in enumerate(strengths.tolist()):
            chances = np.exp(strength * scores) * base
            chances /= chances.sum(axis=0)
            without_taste[history.people, at] += history.totals(np.log(chances.ravel()[chosen], dtype=float))
            chances *= taste / (history.before(chances, expected[at]) + prior)
            tilted = chances.ravel()[chosen] / chances.sum(axis=0)
            with_taste[history.people, at] += history.totals(np.log(tilted, dtype=float))
    return Likelihoods(given.T.astype(float), with_taste, without_taste)


def _batches(
    votes: Votes, guides: Sequence[Guide], slopes: Floats, used: Bools
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Annotators, labels, and classes by scores, sorted by annotator, in batches that stay in the cache."""
    for block, span in enumerate(votes.item_spans):
        rows = votes.labels_of(span)
        order = np.flatnonzero(used[rows])
        order = order[np.argsort(votes.annotator[rows][order], kind="stable")]
        suggested = [guide(block) for guide in guides]
        for batch in spans(len(order), len(votes.classes), BATCH):
            picked = order[batch]
            who = votes.annotator[rows][picked]
            scores = np.zeros((len(votes.classes), len(picked)), np.float32)
            for at, table in enumerate(suggested):
                scores += table[picked].T * slopes[who, at]
            yield who, votes.label[rows][picked], np.clip(scores, -MOST_SCORE, MOST_SCORE)


class _History:
    """Running sums over each person's labels, which are sorted by person."""

    def __init__(self, who: Ints) -> None:
        self.first = runs(who)
        self.people, self.lengths = who[self.first], np.diff(self.first, append=len(who))

    def totals(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.first, axis=-1)

    def before(self, values: Floats, carried: Floats) -> Floats:
        """For each label, the sum of its giver's earlier values. `carried` holds those of earlier blocks."""
        sums = np.cumsum(values, axis=1)
        sums -= values
        sums += np.repeat(carried[:, self.people] - sums[:, self.first], self.lengths, axis=1)
        carried[:, self.people] += self.totals(values)
        return sums


def comparable(votes: Votes) -> Bools:
    """Labels on items that someone else labelled too, thinned evenly for the most prolific people."""
    shared = (votes.per_item > 1)[votes.item]
    count = total(votes.annotator, shared, len(votes.annotators))
    most = np.clip(4 * MOST_LABELS // len(votes.classes), MOST_LABELS_OF_MANY_CLASSES, MOST_LABELS)
    if count.max() > most:
        shared &= (np.arange(len(votes.items)) * 0.6180339887 % 1)[votes.item] * count[votes.annotator] < most
    return shared
