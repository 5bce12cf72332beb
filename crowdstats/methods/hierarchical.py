"""A hierarchical Bayesian model, after Paun et al. (2018): confusion matrices drawn from a learned prior.

There are three levels. The crowd has one confusion matrix. Each annotator has an accuracy, shrunk toward the
crowd's, which sharpens or blurs that matrix. Their own matrix is Dirichlet around the result. So someone
with few labels is taken to be typical, and someone with many is taken as they are.

Some items are hard, and on those everyone guesses much of the time. People err together there, which would
otherwise count against each of them, and make the item's label look surer than it is.
"""

import numpy as np

from crowdstats.arrays import Floats, row_sums, shares, total
from crowdstats.methods import confusion
from crowdstats.methods.em import Fit, solve
from crowdstats.votes import Votes
from crowdstats.warm import Memory

STRENGTH = 12.0  # labels' worth of belief in the level above
HARD_SHARE, HARD_GUESSING = 0.3, 0.6
PROLIFIC = 50  # past this many labels, a person's say in the crowd's matrix levels off


def fit_hierarchical(votes: Votes, memory: Memory | None = None) -> Fit:
    memory, model = memory or Memory(votes), Hierarchy(votes)
    start = memory.personal("hierarchical", model.by_votes)
    solution = solve(model.step, start, confusion.unit(votes), tolerance=1e-3)
    memory.states["hierarchical"] = solution.counts
    return Fit(confusion.posterior(votes, model.matrices(solution.counts), model.prior), solution.converged)


class Hierarchy:
    def __init__(self, votes: Votes) -> None:
        self.votes, self.by_votes = votes, confusion.counts_from_votes(votes)
        self.eye = np.eye(len(votes.classes), dtype=votes.dtype)
        # A larger matrix takes more labels to learn.
        self.strength = max(STRENGTH, len(self.eye) ** 2 / 2)
        self.say = (1 / (1 + votes.per_annotator / PROLIFIC)).astype(votes.dtype)
        # Left free, the class shares and the crowd's matrix drift on thin data until one class swallows
        # another. So the shares are those of the votes, and the matrix stays halfway to the votes' own.
        self.anchor = self._crowd(self.by_votes)
        self.classes = shares(total(votes.label, 1 / votes.per_item[votes.item], len(self.eye)) + 1)
        self.prior = np.outer([1 - HARD_SHARE, HARD_SHARE], self.classes).ravel()
        self.guess = (HARD_GUESSING * votes.base_rates[:, None]).astype(votes.dtype)

    def matrices(self, counts: Floats) -> Floats:
        """Annotators by labels by states: each class on an easy item, then each on a hard one."""
        crowd, totals = (self.anchor + self._crowd(counts)) / 2, confusion.by_class(counts)
        right = np.minimum(np.diag(crowd), 1 - 1e-6)
        usual = float(right @ self.classes)
        hits = np.einsum("jkk->j", counts)[:, None, None]
        misses = np.maximum(row_sums(totals) - hits, 0)
        odds = (hits / usual + STRENGTH) / (misses / (1 - usual) + STRENGTH)
        expected = crowd * (1 + self.eye * (odds - 1)) / (1 + right * (odds - 1))
        easy = (counts + self.strength * expected) / (totals + self.strength)
        return np.concatenate([easy, (1 - HARD_GUESSING) * easy + self.guess], axis=2)

    def step(self, counts: Floats) -> Floats:
        """Count the labels that came from each person's own matrix, leaving out guesses on hard items."""
        matrices, classes = self.matrices(counts), len(self.eye)
        seen = confusion.recount(self.votes, matrices, self.prior)
        own: Floats = seen[..., :classes] + seen[..., classes:] * (1 - self.guess / matrices[..., classes:])
        return np.maximum(own, 0)

    def _crowd(self, counts: Floats) -> Floats:
        crowd: Floats = np.tensordot(self.say, counts, 1) + self.eye + 1 / len(self.eye)
        return shares(crowd.T).T
