"""Each model against brute-force enumeration on tiny crowds, and against planted truth on larger ones."""

from itertools import product

import numpy as np
import pytest
from scipy.special import digamma

from crowdstats import MaceOptions, aggregate, to_votes
from crowdstats import votes as votes_module
from crowdstats.methods import confusion
from crowdstats.methods.hierarchical import Hierarchy
from crowdstats.methods.mace import fit_mace
from crowdstats.methods.nutmeg import fit_nutmeg
from crowdstats.simulate import simulate_crowd
from crowdstats.warm import Memory

MODELS = ["auto", "dawid-skene", "mace", "hierarchical"]


def tiny(seed, items=4, annotators=5):
    crowd = simulate_crowd(items, annotators, per_item=4, classes=3, competence=(0.3, 0.9), seed=seed)
    return to_votes(*crowd.columns, order=range(3), known={0: 2} if seed % 2 else None)


def accuracy(result, crowd):
    return np.mean(np.array(result.items.labels) == crowd.truth[:, 0])


@pytest.mark.parametrize("seed", range(4))
def test_mace_is_a_fixed_point_of_enumerating_every_truth_and_every_guess(seed):
    votes, options = tiny(seed), MaceOptions(alpha=0.7, beta=1.5)
    memory = Memory(votes)
    fit = fit_mace(votes, options, memory=memory)
    known = memory.states["mace"]
    guessed = votes.habits - known
    knows, guesses = np.exp(digamma(known.sum(1) + 1.5)), np.exp(digamma(guessed.sum(1) + 0.7))
    picks = np.exp(digamma(guessed + 10) - digamma((guessed + 10).sum(1))[:, None])
    posterior, counts = np.zeros((4, 3)), np.zeros_like(known)
    for item in range(4):
        who, said = votes.annotator[votes.item == item], votes.label[votes.item == item]
        own = np.zeros_like(known)
        for truth, knew in product(range(3), product([False, True], repeat=len(who))):
            weight = np.where(knew, knows[who] * (said == truth), guesses[who] * picks[who, said]).prod()
            weight *= votes.known[item] in (-1, truth)
            posterior[item, truth] += weight
            own[who, said] += weight * np.array(knew)
        counts += own / posterior[item].sum()
    np.testing.assert_allclose(fit.labelled(votes).probabilities, posterior / posterior.sum(1)[:, None])
    np.testing.assert_allclose(known, counts, atol=0.01)


@pytest.mark.parametrize("seed", range(2))
def test_confusion_models_match_enumeration_over_all_items_at_once(seed):
    votes = tiny(seed)
    model = Hierarchy(votes)
    matrices = model.matrices(model.by_votes)
    np.testing.assert_allclose(matrices.sum(axis=1), 1)
    posterior, counts = np.zeros((4, 3)), np.zeros_like(matrices)
    for states in map(np.array, product(range(6), repeat=4)):
        if np.all((votes.known < 0) | (votes.known == states % 3)):
            cells = votes.annotator, votes.label, states[votes.item]
            weight = model.prior[states].prod() * matrices[cells].prod()
            posterior[range(4), states % 3] += weight
            np.add.at(counts, cells, weight)
    evidence = posterior[0].sum()
    np.testing.assert_allclose(confusion.posterior(votes, matrices, model.prior), posterior / evidence)
    np.testing.assert_allclose(confusion.recount(votes, matrices, model.prior), counts / evidence)


@pytest.mark.parametrize("seed", [0, 2])
def test_nutmeg_matches_enumeration_of_every_groups_truth(seed):
    votes = tiny(seed, items=8, annotators=7)
    side = np.array([0, 0, 1, 1, 2, 2, -1])
    fit = fit_nutmeg(votes, side)
    kinds, tables, likelihood = fit.parameters.kinds, fit.parameters.tables, fit.parameters.likelihood
    for item in range(8):
        cells, sides = votes.cell[votes.item == item], side[votes.annotator[votes.item == item]]
        worlds = [
            ((z,) * 4, kinds[k, z] * likelihood[cells, 3 * k + z].prod()) for k in (0, 1) for z in range(3)
        ]
        for z, truths in product(range(3), map(np.array, product(range(3), repeat=4))):
            prior = kinds[2, z] * tables[range(4), z, truths].prod()
            worlds.append((truths, prior * likelihood[cells, truths[sides]].prod()))
        truths, weights = map(np.array, zip(*worlds, strict=True))
        weights /= weights.sum()
        expected = [np.bincount(truths[:, group], weights) for group in range(3)]
        np.testing.assert_allclose(fit.probabilities[item], expected)
        assert fit.divisive[item] == pytest.approx(weights[np.ptp(truths[:, :3], axis=1) > 0].sum())


@pytest.mark.parametrize("method", MODELS)
def test_models_beat_the_vote_when_skill_varies(method):
    crowd = simulate_crowd(800, 20, classes=3, competence=(0.4, 0.95), spammers=8, seed=1)
    result = aggregate(*crowd.columns, method=method)
    assert result.converged
    assert accuracy(result, crowd) > accuracy(aggregate(*crowd.columns, method="majority"), crowd) + 0.05


@pytest.mark.parametrize("method", ["dawid-skene", "hierarchical"])
def test_confusion_models_learn_from_someone_who_swaps_the_labels(method):
    crowd = simulate_crowd(600, 5, competence=(0.6, 0.6), seed=2)
    label = np.where(crowd.annotator == 0, 1 - crowd.truth[crowd.item, 0], crowd.label)
    assert accuracy(aggregate(crowd.item, crowd.annotator, label, method=method), crowd) > 0.97


def test_auto_stays_honest_when_people_err_together():
    crowd = simulate_crowd(1500, 30, per_item=9, competence=(0.7, 0.95), seed=3)
    rng = np.random.default_rng(3)
    lure = rng.beta(0.4, 1.6, 1500)[crowd.item]
    label = np.where(rng.random(len(lure)) < lure, 1 - crowd.label, crowd.label)
    loss = {}
    for method in "auto", "dawid-skene":
        items = aggregate(crowd.item, crowd.annotator, label, method=method).items
        loss[method] = -np.log(items.probabilities[range(1500), crowd.truth[:, 0]]).mean()
        if method == "auto":
            assert items.confidence.mean() == pytest.approx(
                np.mean(items.labels == crowd.truth[:, 0]), abs=0.04
            )
    assert loss["auto"] < 0.7 * loss["dawid-skene"]


def test_majority_reports_ties():
    result = aggregate([1, 1, 2, 2, 2], [1, 2, 1, 2, 3], list("xyyyx"), method="majority")
    assert result.items.tied.tolist() == [True, False]
    assert result.items.confidence.tolist() == [0.5, 2 / 3]
    assert result.items.entropy[0] == pytest.approx(1)


@pytest.mark.parametrize("method", MODELS)
def test_known_labels_show_whom_to_trust(method):
    truth = np.arange(120) % 2
    item, who = np.repeat(np.arange(120), 2), np.tile([0, 1], 120)
    label = np.where(who == 1, truth[item], np.random.default_rng(0).integers(2, size=240))
    result = aggregate(item, who, label, method=method, known=dict(enumerate(truth[:40].tolist())))
    assert result.items.labels == tuple(truth)
    assert result.annotators.competence[1] > 0.8 > 0.3 > result.annotators.competence[0]


def test_competence_intervals_cover_the_truth():
    crowd = simulate_crowd(3000, 150, classes=3, competence=(0.2, 0.95), spammers=10, seed=4)
    people = aggregate(*crowd.columns, method="mace").annotators
    assert (
        np.mean((people.competence_low <= crowd.competence) & (crowd.competence <= people.competence_high))
        > 0.92
    )
    assert np.mean(people.competence_high - people.competence_low) < 0.35


def test_too_few_rounds_are_reported():
    crowd = simulate_crowd(competence=(0.2, 0.6))
    result = aggregate(*crowd.columns, method="mace", mace=MaceOptions(num_iters=1))
    assert not result.converged
    assert "before it converged" in repr(result)


def test_blocks_and_single_precision_change_nothing(monkeypatch):
    crowd = simulate_crowd(900, 20, classes=3, spammers=2, minority=6, divisive=0.3)
    whole = aggregate(*crowd.columns, groups=crowd.groups)
    monkeypatch.setattr(votes_module, "BLOCK", 100)
    monkeypatch.setattr(votes_module, "_LARGE_TABLE", 0)
    parts = aggregate(*crowd.columns, groups=crowd.groups)
    assert len(parts.votes.item_spans) > 10
    assert parts.items.probabilities.dtype == np.float32
    np.testing.assert_allclose(parts.items.probabilities, whole.items.probabilities, atol=1e-3)
    np.testing.assert_allclose(parts.groups.probabilities, whole.groups.probabilities, atol=1e-3)
    assert parts.annotators.verdict == whole.annotators.verdict


def test_auto_does_without_confusion_matrices_that_would_not_fit(monkeypatch):
    monkeypatch.setattr(confusion, "MOST_ENTRIES", 10)
    crowd = simulate_crowd()
    result = aggregate(*crowd.columns)
    assert result.used.startswith("MACE")
    assert accuracy(result, crowd) > 0.95
    with pytest.raises(ValueError, match="Use the method auto or mace"):
        aggregate(*crowd.columns, method="dawid-skene")
