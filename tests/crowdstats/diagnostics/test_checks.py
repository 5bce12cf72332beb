from dataclasses import replace

import numpy as np
import pytest

from crowdstats.diagnostics import Answers, Finding, Scale, acquiescence, binning, diagnose, position_bias
from crowdstats.diagnostics.simulation import simulate

SLIDER = Scale(0, 100)


def checked(bias="", seed=0, **options):
    plain, reverse = simulate(np.random.default_rng(seed), bias, **options)
    return {finding.check: finding for finding in [*diagnose(plain), acquiescence(plain, reverse)]}


@pytest.mark.parametrize("scale", [Scale(1, 5), Scale(1, 6), SLIDER])
@pytest.mark.parametrize(
    "bias",
    [
        "acquiescence",
        "central_tendency",
        "extremes",
        "ceiling",
        "unused_points",
        "anchoring",
        "carry_over",
        "drift",
    ],
)
def test_a_bias_of_the_whole_crowd_is_found(bias, scale):
    finding = checked(bias, scale=scale)[bias.replace("carry_over", "anchoring")]
    assert finding.status == "found"
    assert finding.remedy


@pytest.mark.parametrize(
    "bias", ["acquiescence", "central_tendency", "extremes", "unused_points", "carry_over", "drift"]
)
def test_the_two_people_with_a_bias_are_named_and_nobody_else(bias):
    finding = checked(bias, biased=2, items=1200)[bias.replace("carry_over", "anchoring")]
    assert [person.annotator for person in finding.people] == ["p0", "p1"]
    assert finding.status == "quiet"
    assert Finding.from_dict(finding.as_dict()) == finding


@pytest.mark.parametrize("seed", range(8))
def test_an_unbiased_crowd_raises_nothing(seed):
    findings = checked(seed=seed).values()
    assert {finding.status for finding in findings} == {"quiet"}
    assert not any(finding.notable or finding.remedy for finding in findings)


def test_a_lenient_person_has_no_response_style():
    findings = checked("ceiling", biased=2)
    assert not findings["extremes"].people
    assert not findings["central_tendency"].people


def test_order_effects_are_not_cleared_when_the_order_hides_them():
    plain, _ = simulate(np.random.default_rng(0), annotators=5, overlap=5, items=100)
    for order, reason in ((1.0 * plain.item, "same order"), (None, "not known")):
        hidden = [f for f in diagnose(replace(plain, order=order)) if f.check in ("drift", "anchoring")]
        assert [(f.status, reason in f.text) for f in hidden] == [("unchecked", True)] * 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [Scale(1, 5), SLIDER])
@pytest.mark.parametrize(
    ("count", "people", "items"), [(0, 1, 1), (3, 3, 1), (60, 1, 60), (60, 60, 1), (200, 5, 41)]
)
def test_thin_or_constant_data_name_nobody(count, people, items, scale):
    rows = np.arange(count)
    answers = Answers.from_columns("q", scale, rows % items, map(str, rows % people), np.full(count, 2), rows)
    assert not any(finding.people for finding in [*diagnose(answers), acquiescence(answers, answers)][:-1])


def sides(lazy, swap_rate=0.5):
    rng = np.random.default_rng(0)
    annotator, swapped = np.arange(2000) % 20, rng.random(2000) < swap_rate
    honest = (rng.random(2000) < 0.85) != swapped
    first = honest | ((annotator < lazy) & (rng.random(2000) < 0.6))
    return position_bias("better", annotator, [f"p{n}" for n in range(20)], first, swapped)


def test_position_bias_is_told_from_a_strong_preference():
    assert not sides(lazy=0).notable
    assert not sides(lazy=0, swap_rate=0.35).notable
    assert [person.annotator for person in sides(lazy=2).people] == ["p0", "p1"]
    assert sides(lazy=20).status == "found"
    assert sides(lazy=0, swap_rate=0).status == "unchecked"


def test_binning_is_advised_only_where_it_helps():
    noisy, _ = simulate(np.random.default_rng(0), scale=SLIDER)
    assert binning(noisy).status == "found"
    assert binning(replace(noisy, value=noisy.item % 101.0)).status == "quiet"
    assert binning(replace(noisy, value=np.random.default_rng(0).permutation(noisy.value))).status == "quiet"
