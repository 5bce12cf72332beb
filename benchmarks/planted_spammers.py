"""Imports POPQUORN with some people replaced by random clickers, fits it, and counts who is flagged.

    python benchmarks/planted_spammers.py DATA/popquorn-offensiveness.csv --seeds 5

The file has instance_id, user_id, text, offensiveness and the demographics (Pei and Jurgens 2023).
Everything goes through `aril project create`, `import`, `fit` and `export`, on a new site.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

STUDY = """
annotation_task_name: POPQUORN offensiveness
data_files: [items.csv]
annotation_schemes:
  - {annotation_type: likert, name: offensiveness, description: "How offensive is this comment?", size: 5}
nutmeg: {group_by: [gender]}
"""
TRAITS = ("gender", "race", "age", "occupation", "education")


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def aril(folder: Path, *words: str) -> None:
    environment = {"ARIL_HOME": str(folder / "home")}
    command = [sys.executable, "-m", "aril", *words]
    subprocess.run(command, cwd=folder, env=os.environ | environment, check=True, stdout=subprocess.DEVNULL)


def trial(folder: Path, rows: list[dict[str, str]], spammers: int, seed: int) -> str:
    rng, slug = random.Random(seed), f"popquorn-{seed}"
    people = {row["user_id"]: [row[trait] for trait in TRAITS] for row in rows}
    planted = set(rng.sample(sorted(people), spammers))
    labels = (
        (
            row["instance_id"],
            who,
            "offensiveness",
            str(rng.randint(1, 5)) if who in planted else row["offensiveness"],
        )
        for row in rows
        for who in [row["user_id"]]
    )
    (folder / "study.yaml").write_text(STUDY)
    write(folder / "items.csv", ["id", "text"], {row["instance_id"]: row["text"] for row in rows}.items())
    write(folder / "labels.csv", ["item", "annotator", "scheme", "value"], labels)
    write(folder / "people.csv", ["annotator", *TRAITS], ([who, *traits] for who, traits in people.items()))
    aril(folder, "project", "create", "study.yaml", "--slug", slug)
    aril(folder, "import", slug, "labels.csv", "--annotators", "people.csv")
    aril(folder, "fit", slug)
    aril(folder, "export", slug, "--out", slug)
    with (folder / slug / "annotators.csv").open(encoding="utf-8-sig") as file:
        flagged = [row for row in csv.DictReader(file) if row["flagged"] == "true"]
    others = Counter(row["flag_reasons"] for row in flagged if row["annotator"] not in planted)
    return (
        f"seed {seed}: {len(flagged) - others.total()} of {spammers} clickers flagged, "
        f"and {others.total()} of {len(people) - spammers} others {dict(others) or ''}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--spammers", type=int, default=26)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the site, to look at its pages")
    options = parser.parse_args()
    with options.file.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        for seed in range(options.seeds):
            print(trial(folder, rows, options.spammers, seed), flush=True)


if __name__ == "__main__":
    main()
