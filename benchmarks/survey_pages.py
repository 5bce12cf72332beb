"""CPU time of the survey's actions and pages, with simulated people, in a throwaway site.

python benchmarks/survey_pages.py --people 5000
"""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Callable
from typing import Any

QUESTIONS = ["age_band", "gender", "education", "religion", "country"]
STUDY = {
    "annotation_task_name": "Simulated",
    "annotation_schemes": [
        {"annotation_type": "radio", "name": "tone", "description": "Tone?", "labels": ["kind", "rude"]}
    ],
    "phases": [{"type": "prestudy", "library": QUESTIONS}],
    "survey": {
        "quotas": [{"question": "gender", "limit": 10_000_000}],
        "groups": [{"name": "crossed", "cross": ["age_band", "gender"]}],
    },
    "nutmeg": {"group_by": ["gender"]},
}


def timed(name: str, action: Callable[[], object]) -> None:
    cpu, wall = time.process_time(), time.perf_counter()
    action()
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    print(f"{name:42}{1000 * cpu:9.0f} ms CPU{1000 * wall:9.0f} ms")


def run(people: int) -> None:
    from django.test import Client

    from accounts.institutions import default_institution
    from accounts.models import User
    from assignment.models import Enrolment
    from assignment.surveying import save_page
    from assignment.withdrawal import withdraw
    from projects.definition import parse_study
    from projects.versions import create_project
    from surveys.backgrounds import store_backgrounds
    from surveys.erasing import sweep
    from surveys.groups import all_groupings
    from surveys.models import Respondent

    owner, institution = User.objects.create_user("owner@example.org", None), default_institution()
    institution.memberships.create(user=owner)
    project = create_project(parse_study(STUDY).study, institution=institution, slug="bench", by=owner)
    respondents = Respondent.objects.bulk_create(Respondent(project=project) for _ in range(people + 2))
    enrolments = Enrolment.objects.bulk_create(
        Enrolment(project=project, external_id=f"p{own.pk}", respondent=own, stage="prestudy")
        for own in respondents
    )
    rng, choices = random.Random(0), [q for q in project.study.survey_questions if q.options]

    def answers() -> dict[str, Any]:
        return {question.name: rng.choice(question.options).name for question in choices}

    backgrounds = {own.pk: answers() for own in respondents[:people]}
    page, client = project.study.phases[0], Client(SERVER_NAME="localhost")
    client.force_login(owner)

    def visit(address: str) -> None:
        if client.get(f"/projects/bench/survey/{address}").status_code != 200:
            raise SystemExit(f"The page {address!r} failed.")

    for address in ("", "groups/", "people/"):  # Templates are compiled once.
        visit(address)
    timed(f"Store {people:,} backgrounds", lambda: store_backgrounds(project, backgrounds))
    save_page(enrolments[-2], page, answers())
    timed("Save a survey page, with a quota", lambda: save_page(enrolments[-1], page, answers()))
    timed("All groupings, for a fit", lambda: all_groupings(project))
    timed("Who took part, after a change", lambda: visit(""))
    timed("Who took part, again", lambda: visit(""))
    timed("Define groups, after a change", lambda: visit("groups/"))
    timed("Define groups, again", lambda: visit("groups/"))
    timed("People's data", lambda: visit("people/"))
    timed("Withdraw one person", lambda: withdraw(enrolments[0], by=owner))
    timed("Rewrite the tables afterwards", sweep)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=5000)
    people = parser.parse_args().people
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ARIL_HOME=home, DATABASE_URL="", CELERY_BROKER_URL="")
        from aril.console import open_site

        open_site()
        run(people)


if __name__ == "__main__":
    main()
