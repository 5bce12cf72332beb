"""Aggregation beside crowd-kit in one run, on simulated labels, in CPU seconds.

    python -m benchmarks.aggregation_speed [--peer PYTHON] [--sizes 10000 100000]
    python -m benchmarks.aggregation_speed --sizes 1000000 10000000 --classes 50 --annotators 1000

--peer is the interpreter of an environment that has crowd-kit. Without it, only Aril is timed.
Aril's fits are timed from columns of text to probabilities, as crowd-kit's are.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from crowdstats import aggregate, to_votes
from crowdstats.methods.dawid_skene import fit_dawid_skene
from crowdstats.methods.mace import fit_mace
from crowdstats.simulate import Crowd, simulate_crowd
from crowdstats.warm import Memory

LARGEST_IN_PROCESS = 1_000_000
# A child's peak memory starts at its parent's, so commands are started from a small process.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""
QUIET_PEER = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "TQDM_DISABLE": "1"}


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def run(*command: object) -> tuple[float, int, str]:
    """A command's CPU seconds, peak megabytes and last word."""
    wrapped = [sys.executable, "-c", METER, *map(str, command)]
    done = subprocess.run(wrapped, capture_output=True, text=True, env=os.environ | QUIET_PEER, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    *output, seconds, kilobytes = done.stdout.split()
    return float(seconds), int(kilobytes) // 1024, output[-1]


def write(crowd: Crowd, folder: Path) -> None:
    with (folder / "labels.csv").open("w") as file:
        file.write("task,worker,label\n")
        for block in np.array_split(np.column_stack(crowd.columns), 100):
            file.writelines(f"t{item},w{person},c{label}\n" for item, person, label in block.tolist())
    people = "".join(f"w{person},{group}\n" for person, group in crowd.groups.items())
    (folder / "people.csv").write_text("annotator,group\n" + people)


def accuracy(path: Path, crowd: Crowd) -> float:
    with path.open() as file:
        rows = csv.reader(file)
        next(rows)
        return float(np.mean([crowd.truth[int(row[0][1:]), 0] == int(row[1][1:]) for row in rows]))


def time_fits(crowd: Crowd) -> dict[str, float]:
    columns = [list(map(str, column.tolist())) for column in crowd.columns]

    def mace() -> None:
        votes = to_votes(*columns)
        fit_mace(votes).labelled(votes)

    fits = {"mace": best_time(mace), "dawid-skene": best_time(lambda: fit_dawid_skene(to_votes(*columns)))}
    for method, seconds in fits.items():
        print(f"  {method} fit: {seconds:.4f} s")
    earlier = aggregate(*(column[: len(column) * 99 // 100] for column in crowd.columns), groups=crowd.groups)
    votes = to_votes(*crowd.columns)
    cold, warm = (
        best_time(lambda s=start: fit_mace(votes, memory=Memory(votes, s)))
        for start in (None, earlier.warm_start)
    )
    print(f"  MACE's rounds after 1% more labels: cold {cold:.4f} s, from the last fit {warm:.4f} s")
    cold, warm = (
        best_time(lambda s=start: aggregate(*crowd.columns, groups=crowd.groups, previous=s))
        for start in (None, earlier)
    )
    print(f"  everything, with groups: cold {cold:.3f} s, from the last fit {warm:.3f} s")
    return fits


def measure(crowd: Crowd, folder: Path, peer: str | None) -> None:
    write(crowd, folder)
    labels, out = folder / "labels.csv", folder / "out"
    fits = time_fits(crowd) if len(crowd.item) <= LARGEST_IN_PROCESS else {}
    commands = {}
    for method in "mace", "auto", "nutmeg":
        groups = ["--annotators", folder / "people.csv", "--group-by", "group"] * (method == "nutmeg")
        commands[method], memory, _ = run(
            sys.executable, "-m", "aril", "aggregate", labels, "--method", method, *groups, "--out", out
        )
        ratio, right = commands[method] / commands["mace"], accuracy(out / "items.csv", crowd)
        print(
            f"  aril aggregate --method {method}: {commands[method]:.2f} s ({ratio:.1f} times mace), "
            f"{memory:,} MB, accuracy {right:.4f}",
            flush=True,
        )
    for method in fits if peer else ():
        whole, _, printed = run(
            peer, Path(__file__).with_name("aggregation_peer.py"), method, labels, folder / "peer.csv"
        )
        fit = float(printed)
        script = f"; script {whole:.1f} s ({whole / commands['mace']:.0f} times ours)" * (method == "mace")
        print(
            f"  crowd-kit {method}: fit {fit:.2f} s ({fit / fits[method]:.0f} times ours){script}, "
            f"accuracy {accuracy(folder / 'peer.csv', crowd):.4f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--peer")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--classes", type=int, default=3)
    parser.add_argument("--annotators", type=int, default=200)
    options = parser.parse_args()
    people = options.annotators
    for size in options.sizes:
        print(f"{size:,} labels, {people:,} annotators, {options.classes} classes")
        crowd = simulate_crowd(
            size // 5,
            people,
            classes=options.classes,
            competence=(0.4, 0.95),
            spammers=people // 10,
            minority=people // 5,
            divisive=0.2,
        )
        with tempfile.TemporaryDirectory() as folder:
            measure(crowd, Path(folder), options.peer)


if __name__ == "__main__":
    main()
