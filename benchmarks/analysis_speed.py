"""Times the analysis pages, jobs and commands on a new site with one simulated project.

python benchmarks/analysis_speed.py --answers 3000 300000
"""

import argparse
import csv
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from aril.console import open_site
from crowdstats.power import PRESETS, Crowd, RatingGap

STUDY = """
annotation_task_name: Benchmark
data_files: [items.csv]
mace: {trigger_every_n: 0}
annotation_schemes:
  - {annotation_type: likert, name: fluency, description: Fluency, size: 5, min_label: Low, max_label: High}
"""
COMPARISON = {"measures": ["fluency"], "between": "field", "name": "system", "pair_by": "source"}


def write(path: Path, header: str, rows: object) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header.split())
        writer.writerows(rows)


def write_files(folder: Path, answers: int) -> None:
    rng, sources, people = np.random.default_rng(0), answers // 6, max(30, answers // 400)
    data = RatingGap(Crowd(people, 3), PRESETS["high"], 4).simulate(0.2, sources, rng)
    when = 1_770_000_000 + rng.permutation(len(data.value))
    columns = data.item, data.annotator, data.condition, (1 + data.value).round().clip(1, 5).astype(int), when
    rows = list(zip(*(column.tolist() for column in columns), strict=True))
    (folder / "study.yaml").write_text(STUDY)
    write(
        folder / "items.csv",
        "id text system source",
        ((f"{n}-{s}", "Text", s, n) for n in range(sources) for s in (0, 1)),
    )
    write(
        folder / "labels.csv",
        "item annotator scheme value timestamp",
        ((f"{i}-{s}", a, "fluency", v, t) for i, a, s, v, t in rows),
    )
    write(folder / "people.csv", "annotator region", ((n, f"region {n % 3}") for n in range(people)))
    write(folder / "ratings.csv", "item annotator system rating order", rows)


def aril(folder: Path, words: str) -> None:
    subprocess.run(
        [sys.executable, "-m", "aril", *words.split()], cwd=folder, check=True, capture_output=True
    )


def show(name: str, work: Callable[[int], object], repeats: int = 1) -> None:
    def spent() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    times = []
    for repeat in range(repeats):
        start = spent()
        work(repeat)
        times.append(spent() - start)
    print(f"  {name:44} {1000 * statistics.median(times):9,.0f} ms", flush=True)


def measure(folder: Path, answers: int) -> None:
    from django.test import Client

    from accounts.models import User
    from jobs.running import wait_for
    from projects.models import Project

    write_files(folder, answers)
    aril(folder, f"project create study.yaml --slug s{answers}")
    aril(folder, f"import s{answers} labels.csv --annotators people.csv")
    project, client = Project.objects.get(slug=f"s{answers}"), Client(SERVER_NAME="localhost")
    user = User.objects.create_user(f"s{answers}@example.org")
    project.institution.memberships.create(user=user)
    project.members.create(user=user, role="owner")
    client.force_login(user)

    def post(what: str, body: dict) -> dict:
        reply = client.post(f"/api/projects/{project.slug}/{what}/", body, content_type="application/json")
        assert reply.status_code < 300, reply.text
        return reply.json()

    def job(what: str, body: dict) -> None:
        wait_for(project.jobs.get(pk=post(what, body)["job"]))
        assert project.analyses.first().status == "done", project.analyses.first().error

    def page(path: str, **headers: str) -> None:
        assert client.get(f"/projects/{project.slug}/analysis/{path}", headers=headers).status_code == 200

    print(f"{answers:,} answers, CPU time")
    for words in ("power preference --win-rate 0.65", "compare ratings.csv", "diagnose ratings.csv"):
        show(f"aril {words}", lambda _, words=words: aril(folder, words))
    aril(folder, f"fit {project.slug}")
    show("job: comparison by system", lambda _: job("comparisons", COMPARISON))
    compared = project.analyses.first().pk
    show(
        "job: comparison by group",
        lambda _: job("comparisons", {"measures": ["fluency"], "between": "group", "name": "region"}),
    )
    show("job: diagnostics", lambda _: job("diagnostics", {}))
    show(
        "job: pilot",
        lambda _: job("pilots", {"pilot": project.slug, "system": "system", "pair_by": "source"}),
    )
    show("job: report, on a fresh fit", lambda _: job("reports", {}))
    plan = post(
        "plans", {"proposal": {"kind": "ratings", "items": answers // 3, "annotators": 500, "overlap": 3}}
    )
    for kind in ("preference", "accuracy", "ratings", "groups"):
        inputs = f"planner/?kind={kind}&outputs=1&annotators="
        show(
            f"planner, a changed input: {kind}",
            lambda n, inputs=inputs: page(f"{inputs}{61 + n}", hx_request="true"),
            9,
        )
    for path in (
        "planner/",
        f"plans/{plan['id']}/",
        "comparisons/",
        f"comparisons/{compared}/",
        "diagnostics/",
        "report/",
    ):
        show(f"page: {path}", lambda _, path=path: page(path), 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, nargs="+", default=[3000, 300_000])
    sizes = parser.parse_args().answers
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ARIL_HOME"] = str(Path(folder) / "home")
        open_site()
        for answers in sizes:
            measure(Path(folder), answers)


if __name__ == "__main__":
    main()
