"""How often each scale diagnostic finds a bias planted in simulated ratings, and how often it cries wolf.

python benchmarks/planted_biases.py --studies 200
"""

import argparse

import numpy as np

from crowdstats.diagnostics import Finding, Scale, acquiescence, diagnose
from crowdstats.diagnostics.simulation import simulate

BIASES = (
    "acquiescence",
    "central_tendency",
    "extremes",
    "ceiling",
    "unused_points",
    "anchoring",
    "carry_over",
    "drift",
)
PLANTED = {"p0", "p1"}


def checked(seed: int, scale: Scale, bias: str, biased: int) -> dict[str, Finding]:
    plain, reverse = simulate(np.random.default_rng(seed), bias, biased=biased, scale=scale)
    return {finding.check: finding for finding in [*diagnose(plain), acquiescence(plain, reverse)]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200)
    seeds = range(parser.parse_args().studies)
    for scale in (Scale(1, 5), Scale(0, 100)):
        print(f"Scale {scale.low} to {scale.high}; 30 annotators with 80 items each")
        print(f"{'Bias':18} in everyone: found   in two: named  others named   in nobody: any alarm")
        clean = [checked(seed, scale, "", 0) for seed in seeds]
        for bias in BIASES:
            check = bias.replace("carry_over", "anchoring")
            found = np.mean([checked(seed, scale, bias, 30)[check].status == "found" for seed in seeds])
            named = [{p.annotator for p in checked(seed, scale, bias, 2)[check].people} for seed in seeds]
            right = np.mean([len(names & PLANTED) / 2 for names in named])
            wrong = np.mean([len(names - PLANTED) / 28 for names in named])
            alarm = np.mean([findings[check].notable for findings in clean])
            print(f"{bias:18} {found:18.1%} {right:15.1%} {wrong:13.2%} {alarm:22.1%}", flush=True)


if __name__ == "__main__":
    main()
