"""Are spammers found, and minorities and real people left alone? Are group differences found, and only those?

    python -m benchmarks.aggregation_fairness [DATA ...] [--repeats 10] [--scale ordinal] [--seed 0]

The first part is simulated, on the design of the NUTMEG paper. Each DATA is a table of real labels with the
columns item, annotator and label, into which simulated spammers and simulated group differences are planted.
"""

import argparse
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

from crowdstats import Scale, aggregate, to_votes
from crowdstats.arrays import Bools, Floats
from crowdstats.votes import Votes
from tabular.labels import read_labels

ITEMS, PEOPLE, PER_ITEM, MOST_EACH = 500, 150, 5, 20
Figures = dict[str, float]


def share(values: Bools) -> float:
    return float(values.mean()) if len(values) else np.nan


def papers_design(rng: np.random.Generator, spam: float, divisive: float) -> Figures:
    minority = np.arange(PEOPLE) < PEOPLE // 5
    guessing = rng.beta(spam, 1 - spam, PEOPLE) if spam else np.zeros(PEOPLE)
    usual = rng.random(ITEMS) < 0.5
    truth = np.column_stack([usual, usual ^ (rng.random(ITEMS) < divisive)])
    room, seats = np.full(PEOPLE, MOST_EACH), []
    for _ in range(ITEMS):
        seats.append(np.argsort(rng.random(PEOPLE) + (room == 0))[:PER_ITEM])
        room[seats[-1]] -= 1
    item, who = np.repeat(np.arange(ITEMS), PER_ITEM), np.concatenate(seats)
    honest = truth[item, minority[who].astype(int)]
    label = np.where(rng.random(len(who)) < guessing[who], rng.random(len(who)) < 0.5, honest)
    result = aggregate(item, who, label, method="nutmeg", groups=dict(enumerate(minority.tolist())))
    people, groups = result.annotators, result.groups
    assert groups
    rate, few = guessing[list(people.ids)], minority[list(people.ids)]
    return {
        "majority accuracy": share(groups.label_codes[:, 0] == truth[:, 0]),
        "minority accuracy": share(groups.label_codes[:, 1] == truth[:, 1]),
        "competence against the true rate, correlation": np.corrcoef(people.competence, -rate)[0, 1]
        if spam
        else np.nan,
        "error in the divisive share": abs(groups.divisive_share - share(truth[:, 0] != truth[:, 1])),
        "honest minority flagged": share(people.flagged[few & (rate < 0.1)]),
        "honest minority below 0.5 by MACE": share(people.mace_competence[few & (rate < 0.1)] < 0.5),
        "people who guess 20% to 40% of the time, flagged": share(people.flagged[abs(rate - 0.3) < 0.1]),
        "spammers flagged": share(people.flagged[rate > 0.9]),
    }


def planted_spammers(rng: np.random.Generator, votes: Votes) -> Figures:
    """15% of the people click at random, click the commonest label, or click in the crowd's proportions."""
    people, classes = votes.habits.shape
    place = rng.permutation(people)
    spammer = place < int(0.15 * people)
    clicks = [
        rng.integers(classes, size=len(votes)),
        votes.base_rates.argmax(),
        rng.choice(classes, len(votes), p=votes.base_rates),
    ]
    label = np.choose(np.where(spammer, place % 3, 3)[votes.annotator], [*clicks, votes.label])
    found = aggregate(votes.item, votes.annotator, label, scale=votes.scale).annotators

    def auc(suspicion: Floats) -> float:
        wins = mannwhitneyu(suspicion[spammer], suspicion[~spammer]).statistic
        return float(wins / spammer.sum() / (~spammer).sum())

    return {
        "spam AUC": auc(found.spam_probability),
        "spammers flagged": share(found.flagged[spammer]),
        "untouched people flagged": share(found.flagged[~spammer]),
        "MACE: AUC": auc(-found.mace_competence),
        "MACE: untouched people below 0.5": share(found.mace_competence[~spammer] < 0.5),
    }


def planted_groups(rng: np.random.Generator, votes: Votes) -> Figures:
    """Two random halves of the people. Then one half turns the scale over on a quarter of the items."""
    side, figures = rng.random(len(votes.annotators)) < 0.5, {}
    for name, planted in ("random groups", 0), ("planted difference", 0.25):
        turned = side[votes.annotator] & (rng.random(len(votes.items)) < planted)[votes.item]
        label = np.where(turned, len(votes.classes) - 1 - votes.label, votes.label)
        groups = aggregate(
            votes.item, votes.annotator, label, scale=votes.scale, groups=dict(enumerate(side))
        ).groups
        assert groups
        figures |= {
            f"{name}: called different": float(groups.differ),
            f"{name}: divisive share": groups.divisive_share,
        }
    return figures


def show(title: str, runs: list[Figures]) -> None:
    columns = defaultdict(list)
    for run in runs:
        for name, value in run.items():
            columns[name].append(value)
    print(
        title,
        *(f"  {name}: {np.nanmean(values):.4f}" for name, values in columns.items()),
        sep="\n",
        flush=True,
    )


def real_votes(path: Path, scale: Scale) -> Votes:
    table = read_labels(path)
    return to_votes(table.items.texts(), table.annotators.texts(), table.labels.texts(), scale=scale)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, nargs="*")
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--scale", default="ordinal")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    conditions = list(product(np.linspace(0, 0.25, 6), np.linspace(0, 1, 11))) * options.repeats
    show("The NUTMEG paper's design", [papers_design(rng, *condition) for condition in conditions])
    for path in options.data:
        votes = real_votes(path, options.scale)
        show(
            str(path),
            [planted_spammers(rng, votes) | planted_groups(rng, votes) for _ in range(4 * options.repeats)],
        )


if __name__ == "__main__":
    main()
