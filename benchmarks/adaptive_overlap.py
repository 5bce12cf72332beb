"""Replay adaptive overlap on public crowd data, against 7 labels for every item.

    python -m benchmarks.adaptive_overlap GOLD_FOLDER [--rounds N] [--seed N]

The folder holds NAME/labels.csv (item, annotator, label) and NAME/truth.csv (item, label). A set is used if
most of its items have 7 labels or more. Each round draws 7 labels an item, in a random order. As on the
site, an item that is once settled stays so.
"""

import argparse
import csv
import random
from collections import defaultdict
from pathlib import Path

import numpy as np

from crowdstats import aggregate
from crowdstats.stopping import is_settled

LEAST, MOST = 3, 7


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def replay(labels, truth, rng):
    """The share of the labels used, and the accuracy with those and with all."""
    drawn = np.array([rng.sample(given, MOST) for given in labels.values()])
    items = np.broadcast_to(np.arange(len(drawn))[:, None], drawn.shape[:2])

    def fit(counts):
        used = np.arange(MOST) < counts[:, None]
        return aggregate(items[used], drawn[used, 0].tolist(), drawn[used, 1].tolist()).items

    def accuracy(counts):
        found = zip(labels, fit(counts).labels, strict=True)
        return np.mean([label == truth[item] for item, label in found if item in truth])

    counts, in_doubt = np.full(len(drawn), LEAST), np.ones(len(drawn), bool)
    for _ in range(MOST - LEAST):
        in_doubt &= ~is_settled(fit(counts).probabilities, MOST - counts)
        counts += in_doubt
    return counts.mean() / MOST, accuracy(counts), accuracy(np.full(len(drawn), MOST))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, table = random.Random(args.seed), {}
    for path in sorted(args.folder.glob("*/labels.csv")):
        labels = defaultdict(list)
        for row in read(path):
            labels[row["item"]].append((row["annotator"], row["label"]))
        deep = {item: given for item, given in labels.items() if len(given) >= MOST}
        if 2 * len(deep) > len(labels):
            truth = {row["item"]: row["label"] for row in read(path.with_name("truth.csv"))}
            table[path.parent.name] = np.mean([replay(deep, truth, rng) for _ in range(args.rounds)], axis=0)
    table["mean"] = np.mean(list(table.values()), axis=0)
    print(f"{'':10} labels  adaptive  fixed  points lost")
    for name, (share, adaptive, fixed) in table.items():
        print(f"{name:10} {share:6.1%} {adaptive:9.3f} {fixed:6.3f} {100 * (fixed - adaptive):8.2f}")


if __name__ == "__main__":
    main()
