"""MACE (Hovy et al. 2013), by variational Bayes.

Annotator j knows the answer with probability c[j], and otherwise guesses from a distribution g[j]. A label y
therefore raises the log likelihood of class y alone, by log(1 + c / ((1 - c) g[y])). So only the classes that
got a vote need any work, and a step costs the same with 2 classes or 2,000.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import betaln, digamma, gammaln

from crowdstats.arrays import Floats, Ints, row_sums, runs, shares, softmax, total
from crowdstats.methods.em import Fit, Solution, solve
from crowdstats.options import MaceOptions
from crowdstats.votes import Votes
from crowdstats.warm import Memory

GUESS_PRIOR = 10.0


@dataclass(frozen=True, eq=False)
class MaceFit:
    competence: Floats
    guesses: Floats  # annotators by classes
    weights: Floats  # annotators by classes: what one label adds to the log odds of its class
    converged: bool
    steps: int

    def labelled(self, votes: Votes) -> Fit:
        table = np.empty((len(votes.items), len(votes.classes)), votes.dtype)
        for span in votes.item_spans:
            rows = votes.labels_of(span)
            place = (votes.item[rows] - span.start) * len(votes.classes) + votes.label[rows]
            logs = total(place, self.weights.ravel()[votes.cell[rows]], table[span].size)
            table[span] = softmax(logs.reshape(-1, len(votes.classes)))
        return Fit(votes.clamp(table), self.converged)


def fit_mace(
    votes: Votes, options: MaceOptions | None = None, seed: int = 0, memory: Memory | None = None
) -> MaceFit:
    options, memory = options or MaceOptions(), memory or Memory(votes)
    model, rng = _Model(votes, options), np.random.default_rng(seed)
    best = model.solve(memory.personal("mace", 0.7 * votes.habits))
    steps = best.steps
    # Random restarts go on only while they find something better, which on most data they never do.
    for _ in range(0 if memory.has("mace") else options.num_restarts - 1):
        rival = model.solve(rng.uniform(0.05, 0.95, (len(votes.annotators), 1)) * votes.habits)
        steps += rival.steps
        if model.bound(rival.counts) < model.bound(best.counts) + 1:
            break
        best = rival
    memory.states["mace"] = best.counts
    knowing, guessing, guesses = guessing_posterior(votes, best.counts, options)
    competence = (knowing / (knowing + guessing))[:, 0]
    return MaceFit(competence, shares(guesses), model.weights(best.counts), best.converged, steps)


def guessing_posterior(votes: Votes, known: Floats, options: MaceOptions) -> tuple[Floats, Floats, Floats]:
    """The two parameters of each annotator's Beta on competence, and those of their Dirichlet on guesses."""
    guessed = np.maximum(votes.habits - known, 0)
    return row_sums(known) + options.beta, row_sums(guessed) + options.alpha, guessed + GUESS_PRIOR


class _Model:
    """The state is the expected number of labels that were known, for each annotator and class."""

    def __init__(self, votes: Votes, options: MaceOptions) -> None:
        self.votes, self.options = votes, options
        classes = len(votes.classes)
        key = votes.item.astype(np.int64) * classes + votes.label
        rows = np.argsort(key, kind="stable")
        first = runs(key[rows])
        # A candidate is a class that got a vote on an item.
        self.item: Ints = votes.item[rows[first]].astype(np.intp)
        self.first = runs(self.item)
        self.unvoted = classes - np.diff(self.first, append=len(first))
        edges = np.append(first, len(rows)).astype(np.int32)
        self.voters: csr_array[np.float64] = csr_array(
            (np.ones(len(rows)), votes.cell[rows], edges), shape=(len(first), votes.habits.size)
        )
        self.candidates = self.voters.T
        self.fixed = np.flatnonzero(votes.known[self.item] >= 0)
        self.right = votes.known[self.item[self.fixed]] == votes.label[rows[first[self.fixed]]]

    def solve(self, start: Floats) -> Solution:
        unit = self.votes.per_annotator[:, None] + 1.0
        return solve(self.step, start, unit, rounds=self.options.num_iters, tolerance=2e-4)

    def weights(self, known: Floats) -> Floats:
        knowing, guessing, guesses = guessing_posterior(self.votes, known, self.options)
        odds = digamma(knowing) - digamma(guessing) + digamma(row_sums(guesses)) - digamma(guesses)
        weights: Floats = np.log1p(np.exp(np.minimum(odds, 30)))
        return weights

    def expect(self, weights: Floats) -> tuple[Floats, Floats, Floats]:
        """Each candidate's probability, and each item's likelihood as a log scale and a factor."""
        logs = self.voters @ weights.ravel()
        if logs.max() < 600:
            peak, odds, rest = np.zeros(1), np.exp(logs), self.unvoted
        else:
            peak = np.maximum.reduceat(logs, self.first)
            odds, rest = np.exp(logs - peak[self.item]), self.unvoted * np.exp(-peak)
        likelihood = total(self.item, odds, len(self.first)) + rest
        odds /= likelihood[self.item]
        odds[self.fixed] = self.right
        return odds, peak, likelihood

    def step(self, known: Floats) -> Floats:
        weights = self.weights(known)
        right = (self.candidates @ self.expect(weights)[0]).reshape(known.shape)
        counts: Floats = right * -np.expm1(-weights)
        return counts

    def bound(self, known: Floats) -> float:
        """The variational bound on the log evidence, up to a constant."""
        knowing, guessing, guesses = guessing_posterior(self.votes, known, self.options)
        weights, habits = self.weights(known), self.votes.habits
        _, peak, likelihood = self.expect(weights)
        items = (peak + np.log(likelihood))[self.votes.known < 0].sum()
        items += (self.voters @ weights.ravel())[self.fixed[self.right]].sum()
        log_guess = digamma(guessing) + digamma(guesses) - digamma(row_sums(guesses))
        counted = (np.minimum(known, habits) * (log_guess - digamma(knowing))).sum()
        priors = betaln(knowing, guessing).sum() + gammaln(guesses).sum() - gammaln(row_sums(guesses)).sum()
        return float(items + counted + priors)
