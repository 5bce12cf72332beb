"""Response styles: habits of using a scale that have little to do with the item."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from crowdstats.comparisons.ratings import Floats
from crowdstats.diagnostics.answers import Answers, Scale
from crowdstats.diagnostics.evidence import FEWEST_ANSWERS, LEVEL, clearly, clearly_above, own_means
from crowdstats.diagnostics.findings import Finding, Person, verdict

TOO_FEW = f"It takes at least {FEWEST_ANSWERS} answers."
# As shares of a person's answers, beyond what the others gave on the same items.
OWN_EXCESS, ON_EACH_SIDE = 0.25, 0.03
RARE, AVOIDED = 0.02, 0.15
# As shares of the scale's width.
LEAN, OWN_LEAN = 0.05, 0.1
SLIDER_ZONES = 5
EPSILON = 1e-9


def _middle(position: Floats, scale: Scale) -> NDArray[np.bool_]:
    reach = 0.1 if scale.points % 2 else max(0.1, 0.5 / (scale.points - 1))
    return np.abs(position - 0.5) <= reach + EPSILON


def _end(position: Floats) -> NDArray[np.bool_]:
    return np.abs(position - 0.5) > 0.4 + EPSILON


def _evenly(scale: Scale) -> Floats:
    return np.linspace(0, 1, min(scale.points, 1001))


def _crowded(answers: Answers, inside: NDArray[np.bool_], even: float) -> bool:
    """Halfway from an even spread to all answers, and clearly past a quarter of the way."""
    values = inside.astype(np.float64)
    return bool(values.mean() >= (1 + even) / 2) and clearly_above(answers.item, values, (1 + 3 * even) / 4)


def _excess(answers: Answers, inside: NDArray[np.bool_]) -> Floats:
    values = inside.astype(np.float64)
    return values - answers.of_others(values)


def _habitual(
    answers: Answers, excesses: tuple[Floats, Floats], inside: NDArray[np.bool_], where: str
) -> tuple[Person, ...]:
    """People whose excess comes from both halves of the scale. From one half only, it is mere leniency."""
    count = len(answers.people)
    total = own_means(answers.annotator, excesses[0] + excesses[1], count)
    lesser = np.minimum(*(own_means(answers.annotator, excess, count).size for excess in excesses))
    own = own_means(answers.annotator, np.where(np.isnan(excesses[0]), np.nan, inside), count).size
    return tuple(
        Person(
            answers.people[at],
            float(total.size[at]),
            f"{own[at]:.0%} of answers {where}, "
            f"against {own[at] - total.size[at]:z.0%} from others on the same items.",
        )
        for at in np.flatnonzero(
            total.clear() & (total.size >= OWN_EXCESS) & (lesser >= ON_EACH_SIDE)
        ).tolist()
    )


def central_tendency(answers: Answers) -> Finding:
    if len(answers.value) < FEWEST_ANSWERS:
        return Finding("central_tendency", answers.question, "unchecked", TOO_FEW)
    position = answers.position
    middle, even = (
        _middle(position, answers.scale),
        float(_middle(_evenly(answers.scale), answers.scale).mean()),
    )
    below, above = (-_excess(answers, ~middle & half) for half in (position < 0.5, position > 0.5))
    return Finding(
        "central_tendency",
        answers.question,
        verdict(_crowded(answers, middle, even)),
        f"{middle.mean():.0%} of answers are in the middle, which is {even:.0%} of the scale.",
        float(middle.mean()),
        _habitual(answers, (below, above), middle, "in the middle"),
    )


def extremes(answers: Answers) -> Finding:
    if len(answers.value) < FEWEST_ANSWERS:
        return Finding("extremes", answers.question, "unchecked", TOO_FEW)
    ends, even = _end(answers.position), float(_end(_evenly(answers.scale)).mean())
    bottom, top = ends & (answers.position < 0.5), ends & (answers.position > 0.5)
    return Finding(
        "extremes",
        answers.question,
        verdict(_crowded(answers, ends, even) and min(bottom.mean(), top.mean()) >= 0.15),
        f"{bottom.mean():.0%} of answers are at the bottom end and {top.mean():.0%} at the top.",
        float(ends.mean()),
        _habitual(answers, (_excess(answers, bottom), _excess(answers, top)), ends, "at the two ends"),
    )


def ceiling(answers: Answers) -> Finding:
    if len(answers.value) < FEWEST_ANSWERS:
        return Finding("ceiling", answers.question, "unchecked", TOO_FEW)
    ends, even = _end(answers.position), float(_end(_evenly(answers.scale)).mean()) / 2
    sides = {"bottom": ends & (answers.position < 0.5), "top": ends & (answers.position > 0.5)}
    name = max(sides, key=lambda side: int(sides[side].sum()))
    share = float(sides[name].mean())
    text = f"The busier end, the {name}, holds {share:.0%} of answers."
    return Finding("ceiling", answers.question, verdict(_crowded(answers, sides[name], even)), text, share)


def unused_points(answers: Answers) -> Finding:
    scale, total, count = answers.scale, len(answers.value), len(answers.people)
    if total < FEWEST_ANSWERS:
        return Finding("unused_points", answers.question, "unchecked", TOO_FEW)
    if scale.is_slider:
        point = np.minimum(answers.position * SLIDER_ZONES + EPSILON, SLIDER_ZONES - 1).astype(np.intp)
        edges = np.linspace(scale.low, scale.high, SLIDER_ZONES + 1)
        names = [f"{low:g} to {high:g}" for low, high in pairwise(edges)]
    else:
        point = np.round(answers.position * (scale.points - 1)).astype(np.intp)
        names = [f"{value:g}" for value in np.linspace(scale.low, scale.high, scale.points)]
    used = np.bincount(point, minlength=len(names))
    rare = (used < total) & (betainc(np.maximum(total - used, 1), used + 1, 1 - RARE) <= 10 * LEVEL)

    # The chance that someone would never use a point, had they used it as often as others did on their items.
    expected = [
        own_means(answers.annotator, answers.of_others(1.0 * (point == at)), count)
        for at in range(len(names))
    ]
    share = np.array([estimates.size for estimates in expected])
    never = np.bincount(point * count + answers.annotator, minlength=share.size).reshape(share.shape) == 0
    chance = np.where(never | np.isnan(share), (1 - np.minimum(share, 1)) ** expected[0].count, 1)
    avoided = clearly(chance.ravel()).reshape(share.shape) & (share >= AVOIDED)
    people = []
    for at in np.flatnonzero(avoided.any(axis=0)).tolist():
        missing, theirs = _listed(names, avoided[:, at]), float(share[avoided[:, at], at].sum())
        text = f"Never used {missing}, where others put {theirs:.0%} of answers to the same items."
        people.append(Person(answers.people[at], theirs, text))
    text = (
        f"Under {RARE:.0%} of answers each: {_listed(names, rare)}."
        if rare.any()
        else "No point is clearly idle."
    )
    table = (("Point", "Answers"), *zip(names, map(str, used.tolist()), strict=True))
    return Finding(
        "unused_points",
        answers.question,
        verdict(bool(rare.any())),
        text,
        float(rare.mean()),
        tuple(people),
        table,
    )


def _listed(names: list[str], chosen: NDArray[np.bool_]) -> str:
    return ", ".join(names[at] for at in np.flatnonzero(chosen))


def acquiescence(plain: Answers, reverse: Answers) -> Finding:
    """Two questions that say opposite things, with their items and people numbered alike.

    Whatever the item, a person's two answers should average to the middle of the scale.
    """
    count = len(plain.people)
    ours, theirs = (answers.item * count + answers.annotator for answers in (plain, reverse))
    _, here, there = np.intersect1d(ours, theirs, return_indices=True)
    if len(here) < FEWEST_ANSWERS:
        return Finding("acquiescence", reverse.question, "unchecked", TOO_FEW)
    lean = (plain.position[here] + reverse.position[there] - 1) / 2
    size, own = float(lean.mean()), own_means(plain.annotator[here], lean, count)

    def leaning(amount: float) -> str:
        return f"{reverse.scale.span(amount)} toward {'agreeing' if amount >= 0 else 'disagreeing'} with both"

    return Finding(
        "acquiescence",
        reverse.question,
        verdict(abs(size) >= LEAN and clearly_above(plain.item[here], np.sign(size) * lean, 0)),
        f"Answers to this and its opposite, {plain.question}, lean {leaning(size)}.",
        size,
        tuple(
            Person(plain.people[at], float(own.size[at]), f"Leans {leaning(own.size[at])}.")
            for at in np.flatnonzero(own.clear() & (np.abs(own.size) >= OWN_LEAN)).tolist()
        ),
    )
