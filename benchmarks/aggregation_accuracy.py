"""Accuracy and log loss on public crowd data whose truth is known.

    python -m benchmarks.aggregation_accuracy DATA

DATA has a folder for each data set, with labels.csv (item, annotator, label) and truth.csv (item, label).
If it has peers.csv (dataset, method, accuracy), the best peer is shown too.

The last two columns check `auto`'s powers: each data set is scored with the pair that suits the others best.
"""

import argparse
import csv
from collections import defaultdict
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np

from crowdstats import aggregate, to_votes
from crowdstats.arrays import Floats, shares
from crowdstats.methods import auto
from crowdstats.methods.mace import fit_mace

METHODS = ("majority", "mace", "dawid-skene", "hierarchical", "auto")
POWERS = list(product([0, 0.125, 0.25, 0.375, 0.5, 1], [0, 0.5, 0.625, 0.75, 0.875, 1]))


def read(path: Path) -> list[list[str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))[1:]


def measure(folder: Path) -> tuple[dict[str, float], Floats]:
    """The figures of one data set, and its accuracy and log loss under each pair of powers."""
    columns = list(zip(*read(folder / "labels.csv"), strict=True))
    votes = to_votes(*columns)
    places = {item: place for place, item in enumerate(votes.items)}
    rows, truth = np.array(
        [(places[item], votes.classes.index(label)) for item, label in read(folder / "truth.csv")]
    ).T

    def score(probabilities: Floats) -> tuple[float, float]:
        loss = -np.log(np.maximum(probabilities[rows, truth], 1e-6)).mean()
        return float(np.mean(probabilities[rows].argmax(axis=1) == truth)), float(loss)

    scores = {method: score(aggregate(*columns, method=method).items.probabilities) for method in METHODS}
    figures = {method: accuracy for method, (accuracy, _) in scores.items()}
    figures |= {"loss: auto": scores["auto"][1], "loss: votes": score(shares(votes.tally() + 0.3))[1]}
    mace, grid = fit_mace(votes), []
    for model_power, vote_power in POWERS:
        with patch.multiple(auto, MODEL_POWER=model_power, VOTE_POWER=vote_power):
            grid.append(score(auto.fit_auto(votes, mace)[0].probabilities))
    return figures, np.array(grid)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    measured = {path.parent.name: measure(path.parent) for path in sorted(data.glob("*/truth.csv"))}
    peers: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for name, method, accuracy in read(data / "peers.csv") if (data / "peers.csv").exists() else ():
        peers[method][name] = float(accuracy)
    total = sum(grid for _, grid in measured.values())
    for name, (figures, grid) in measured.items():
        if peers:
            figures["best peer"] = max(scores[name] for scores in peers.values())
        figures["left out"], figures["loss: left out"] = grid[(total - grid)[:, 1].argmin()]
    table = {name: figures for name, (figures, _) in measured.items()}
    columns = list(next(iter(table.values())))
    table["mean"] = {column: float(np.mean([row[column] for row in table.values()])) for column in columns}
    print(f"{'':10}", *(f"{column:>14}" for column in columns))
    for name, figures in table.items():
        print(f"{name:10}", *(f"{figure:14.4f}" for figure in figures.values()))
    for method, scores in peers.items():
        print(f"{method}: mean accuracy {np.mean(list(scores.values())):.4f}")


if __name__ == "__main__":
    main()
