"""CPU time to read an answer and draw the next item, for each example study, and the size of what is sent.

python benchmarks/questions.py [--rounds N]
"""

import argparse
import gzip
import os
import tempfile
import time
from pathlib import Path

TOP = Path(__file__).parent.parent
ANSWERS = {
    "audio-quality": {"q.mos": "4"},
    "best-worst": {"q0.politeness": "0", "q1.politeness": "3"},
    "llm-rubric": {"q0.quality": "4", "q1.quality": "3", "q2.quality": "5"},
    "named-entities": {"q.entities": '[{"start": 0, "end": 3, "label": "Place"}]'},
    "offensiveness": {"q.offensiveness": "2"},
    "pairwise": {"q.better": "A"},
    "retrieval": {"q0.relevance": "Fully", "q1.relevance": "Partly", "q2.relevance": "Partly"},
    "sentiment": {"q.sentiment": "Positive", "q.topics": "Price"},
    "translation": {"q.adequacy": "70", "q.awkward": "Agree"},
}


def microseconds(name: str, rounds: int) -> tuple[float, float]:
    from projects.definition import load_study
    from projects.display import Display

    loaded = load_study(TOP / "examples" / name / "study.yaml")
    items = [row.item for row in loaded.items()]
    form, display = loaded.study.form, Display(loaded.study, str)
    form.render(items[0], seed=0)
    started = time.process_time()
    for seed in range(rounds):
        item = items[seed % len(items)]
        if form.clean(ANSWERS[name], item).errors:
            raise SystemExit(f"The answer for {name} was refused.")
        form.order(item, seed)
        form.render(item, seed=seed, show=display.show)
    drawn = time.process_time()
    for seed in range(rounds):
        display.render(items[seed % len(items)])
    return 1e6 * (drawn - started) / rounds, 1e6 * (time.process_time() - drawn) / rounds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2000)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as home:
        os.environ["ARIL_HOME"] = home
        from aril.console import load_django

        load_django()
        print(f"{'Study':16}{'Questions, µs':>16}{'Item, µs':>12}")
        for name in ANSWERS:
            print("{:16}{:16.0f}{:12.0f}".format(name, *microseconds(name, rounds)))
    assets = [
        TOP / "static/css/questions.css",
        TOP / "static/js/questions.js",
        *TOP.glob("static/js/questions/*"),
    ]
    print(
        f"CSS and JavaScript: {sum(len(gzip.compress(path.read_bytes())) for path in assets) / 1000:.1f} "
        "kB gzipped"
    )


if __name__ == "__main__":
    main()
