"""Times `aril project create`, `import`, `export` and `project pack`, each as a whole command on a new site.

    python benchmarks/import_export.py --sizes 30000 100000 1000000

A size is the number of items for `create`, and of answers (three to an item) for the others. The data are
simulated. With DATABASE_URL set, that database is used in place of a new SQLite file.
"""

import argparse
import csv
import os
import random
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

STUDY = """
annotation_task_name: Benchmark
data_files: [items.csv]
num_annotators_per_item: 3
mace: {enabled: false}
annotation_schemes:
  - {annotation_type: radio, name: tone, description: Tone, labels: [kind, neutral, rude]}
"""
WORDS = ["the", "bus", "was", "late", "again,", "but", "café", "staff", "were", '"kind"', "and", "warm"]


def write_files(folder: Path, size: int) -> None:
    rng = random.Random(size)
    (folder / "study.yaml").write_text(STUDY)
    with (folder / "items.csv").open("w", newline="", encoding="utf-8") as file:
        rows = ((f"{n:07}", " ".join(rng.choices(WORDS, k=30))) for n in range(size))
        writer = csv.writer(file)
        writer.writerow(["id", "text"])
        writer.writerows(rows)
    people = max(30, size // 400)
    with (folder / "labels.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["item", "annotator", "scheme", "value", "timestamp", "seconds"])
        for n in range(size):
            if n % 3 == 0:
                three = rng.sample(range(people), 3)
            when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1_770_000_000 + n))
            label, seconds = rng.choice(["kind", "neutral", "rude"]), round(rng.uniform(2, 40), 3)
            writer.writerow([f"{n // 3:07}", f"w{three[n % 3]}", "tone", label, when, seconds])


# Saves an answer every 50 ms in another project, and prints how long each took when its input closes.
ANNOTATOR = """
import select, statistics, sys, time
from aril.console import open_site
open_site()
from assignment.answering import save_answer
from assignment.leases import NoItem, next_item
from projects.models import Project
person = Project.objects.get(slug=sys.argv[1]).enrolments.create(external_id="busy", stage="annotation")
print("ready", flush=True)
waits = []
while not select.select([sys.stdin], [], [], 0.05)[0] and not isinstance(item := next_item(person), NoItem):
    started = time.perf_counter()
    save_answer(person, item, {"tone": "kind"})
    waits.append(1000 * (time.perf_counter() - started))
waits.sort()
print(f"{len(waits)} saves meanwhile: median {statistics.median(waits):.0f} ms,",
      f"99% within {waits[int(0.99 * len(waits))]:.0f} ms, longest {waits[-1]:.0f} ms")
"""


@contextmanager
def annotator_at_work(folder: Path, slug: str) -> Iterator[None]:
    (folder / "other").mkdir()
    write_files(folder / "other", 10_000)
    timed(folder, "project", "create", "other/study.yaml", "--slug", slug, "--open")
    environment = os.environ | {"ARIL_HOME": str(folder / "home")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", ANNOTATOR, slug], env=environment, text=True, **pipes
    ) as person:
        person.stdout.readline()
        yield
        print(f"{'':>10}  {person.communicate()[0].strip()}")


def timed(folder: Path, *words: str) -> str:
    environment = os.environ | {"ARIL_HOME": str(folder / "home")}
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "aril", *words], cwd=folder, env=environment, stdout=subprocess.DEVNULL
    )
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"aril {' '.join(words)} failed.")
    wall = time.perf_counter() - started
    return f"{wall:8.2f} {used.ru_utime + used.ru_stime:8.2f} {used.ru_maxrss / 1024:8.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sizes", type=int, nargs="+", default=[30_000, 100_000])
    parser.add_argument(
        "--all", action="store_true", help="also the other formats, the results and the archive"
    )
    parser.add_argument("--annotator", action="store_true", help="time someone who saves answers meanwhile")
    arguments = parser.parse_args()
    print(f"{'size':>10}  {'command':<28} {'wall s':>8} {'CPU s':>8} {'peak MB':>8}")
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            folder, slug = Path(scratch), f"benchmark-{secrets.token_hex(3)}"
            write_files(folder, size)
            timed(folder, "project", "list")  # makes the database
            answers = ["export", slug, "--table", "annotations", "--out", "out"]
            steps = {
                "start-up alone": ["project", "list"],
                "import items": ["project", "create", "study.yaml", "--slug", slug],
                "import answers": ["import", slug, "labels.csv"],
                "export answers, csv": answers,
            }
            if arguments.all:
                steps |= {
                    f"export answers, {f}": [*answers, "--format", f] for f in ("jsonl", "parquet", "xlsx")
                }
                steps["fit and export everything"] = ["export", slug, "--out", "out"]
                steps["pack"] = ["project", "pack", slug, "project.zip"]
                steps["unpack"] = ["project", "unpack", "project.zip"]
            with annotator_at_work(folder, f"{slug}-other") if arguments.annotator else nullcontext():
                for title, words in steps.items():
                    print(f"{size:>10,}  {title:<28} {timed(folder, *words)}", flush=True)


if __name__ == "__main__":
    main()
