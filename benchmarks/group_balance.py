"""How many items get no label from a minority, with and without group-balanced assignment.

    python -m benchmarks.group_balance [--rounds N]

Simulated people, a fifth of them a minority, arrive in a random order and work through the real queue, eight
at a time. Their equal quotas add up to exactly 5 labels an item.
"""

import argparse
import os
import random
import statistics
import tempfile

from aril.console import open_site

DESIGNS = [(500, 25), (500, 125), (1000, 50)]  # items, people


def run(institution, items, people, seed, balance):
    from tests.support.balance import grouped_study, work_in_turn
    from tests.support.studies import make_project

    def make(items, **keys):
        slug = f"s{items}-{people}-{seed}-{balance}"
        return make_project(institution=institution, by=None, slug=slug, items=items, **keys)

    project = grouped_study(make, items, 5 * items // people, balance_groups=balance, seed=seed)
    sides = random.Random(seed).sample(["few", "many"], people, counts=[people // 5, people - people // 5])
    return 1 - work_in_turn(project, sides, at_once=8), project.answers.count() / (5 * items)


def main(rounds):
    from django.db import transaction

    from accounts.institutions import default_institution

    print("items people balance  no minority label: mean, worst  labels collected")
    for items, people in DESIGNS:
        for balance in (False, True):
            with transaction.atomic():
                runs = [run(default_institution(), items, people, seed, balance) for seed in range(rounds)]
            bare, filled = zip(*runs, strict=True)
            figures = f"{statistics.mean(bare):24.1%} {max(bare):6.1%} {statistics.mean(filled):17.1%}"
            print(f"{items:5} {people:6} {balance!s:7} {figures}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=10)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ARIL_HOME=home, DATABASE_URL="", CELERY_BROKER_URL="")
        open_site()
        main(args.rounds)
