"""After each fit: bring every annotator's case up to date."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from itertools import chain
from typing import Any

from django.db import transaction

from aggregation.backgrounds import backgrounds_of
from aggregation.fitting.running import Outcome
from aggregation.models import Standing
from assignment.models import Enrolment
from crowdstats.conduct.fairness import find_imbalance
from moderation.evidence.behaviour import check_reasons, haste_reasons
from moderation.evidence.labels import copy_reasons, drop_reasons, spam_reasons
from moderation.models import Action, Case, Review
from moderation.pausing import pause_automatically
from moderation.queueing import settle
from moderation.reasons import Reason
from projects.models import Project

PLAIN_RULE = 0.5
BATCH = 50
FOUND = ("verdict", "reasons", "strength", "twin_id")
READERS = (Standing.Verdict.SOUND, Standing.Verdict.DISSENTING)


def case_from(person: Enrolment, standing: Standing | None, reasons: list[Reason], twin: int | None) -> Case:
    reads = standing is not None and standing.verdict in READERS
    for found in reasons:
        if found["code"] == "fast" and reads:
            found.update({"flags": False, "text": f"{found['text']} Yet their labels do follow the items."})
    reasons.sort(key=lambda found: (not found["flags"], -found["evidence"]))
    flagging = [found["evidence"] for found in reasons if found["flags"]]
    verdict = Case.Verdict.SUSPECT if flagging else standing.verdict if standing else Case.Verdict.UNCLEAR
    return Case(
        enrolment_id=person.pk,
        project_id=person.project_id,
        verdict=verdict,
        reasons=reasons,
        strength=round(sum(flagging), 1),
        twin_id=twin,
    )


def assess(people: Sequence[Enrolment], standings: Mapping[int, Standing], outcome: Outcome) -> list[Case]:
    fits = [fitted for fitted in outcome.fits if not fitted.measure.derived]
    twins, reasons = copy_reasons(outcome.sheet, fits), defaultdict(list)
    for pk, found in chain(
        ((pk, found) for pk, standing in standings.items() for found in spam_reasons(standing, fits)),
        ((pk, found) for pk, (_, found) in twins.items()),
        drop_reasons(outcome.sheet, fits),
        haste_reasons(outcome.sheet),
        check_reasons(people),
    ):
        reasons[pk].append(found)
    return [
        case_from(one, standings.get(one.pk), reasons[one.pk], twins[one.pk][0] if one.pk in twins else None)
        for one in people
    ]


def store(project: Project, cases: Iterable[Case]) -> None:
    stored = {row[0]: row[1:] for row in project.cases.values_list("enrolment", *FOUND)}
    changed = [
        case for case in cases if stored.get(case.enrolment_id) != tuple(getattr(case, f) for f in FOUND)
    ]
    for start in range(0, len(changed), BATCH):
        batch = changed[start : start + BATCH]
        with transaction.atomic():
            Case.objects.bulk_create(
                batch, update_conflicts=True, unique_fields=["enrolment"], update_fields=FOUND
            )
            settle([case.enrolment_id for case in batch])


def imbalance(project: Project, people: Sequence[Enrolment], excluded: set[int], outcome: Outcome) -> Any:
    flagged = project.cases.filter(verdict=Case.Verdict.SUSPECT).exclude(state=Case.State.DISMISSED)
    backgrounds = (
        backgrounds_of(project, {person.pk for person in people}) if excluded else outcome.backgrounds
    )
    for what, affected in (
        ("exclusions", excluded),
        ("flags", set(flagged.values_list("enrolment", flat=True))),
    ):
        # A study's own grouping is tested alone first, so that other attributes do not dilute it.
        for attributes in backgrounds.planned, backgrounds.attributes:
            if found := find_imbalance(affected, attributes):
                return asdict(found) | {"what": what}
    return None


def blamed_group(blamed: set[int], outcome: Outcome) -> Any:
    """The group that most of the wrongly blamed belong to, if it is one that reads the items differently."""
    for groups in (fitted.result.groups for fitted in outcome.fits):
        if groups and groups.differ:
            of = outcome.backgrounds.attributes[groups.attribute]
            for name, count in Counter(of[pk] for pk in blamed if pk in of).most_common(1):
                size = sum(group == name for group in of.values())
                if 2 * count > len(blamed) and 2 * size < len(of):
                    return {"attribute": groups.attribute, "group": name, "blamed": count, "people": size}
    return None


def review(project: Project, outcome: Outcome) -> None:
    labellers = project.enrolments.filter(answered__gt=0).exclude(status=Enrolment.Status.WITHDRAWN)
    people = list(labellers.only("project", "checks"))
    standings = {standing.enrolment_id: standing for standing in outcome.fit.standings.all()}
    exclusions = project.actions.filter(kind=Action.Kind.EXCLUDE, undone_at=None)
    excluded = set(exclusions.values_list("enrolment", flat=True))
    # Someone whose labels are all excluded keeps the case on which that was decided.
    cases = assess(
        [one for one in people if one.pk in standings or one.pk not in excluded], standings, outcome
    )
    store(project, cases)
    if project.study.moderation.auto_pause:
        pause_automatically(project, standings.values())

    fitted = [(case, standings[case.enrolment_id]) for case in cases if case.enrolment_id in standings]
    counts = Counter((case.verdict, standing.plain_competence < PLAIN_RULE) for case, standing in fitted)
    blamed = {one.enrolment_id for _, one in fitted if one.plain_competence < PLAIN_RULE}
    blamed -= {case.enrolment_id for case in cases if case.verdict == Case.Verdict.SUSPECT}
    codes = Counter(found["code"] for case, _ in fitted for found in case.reasons if found["flags"])
    sensitive = {
        "imbalance": imbalance(project, people, excluded, outcome),
        "blamed": blamed_group(blamed, outcome),
    }
    totals = {
        "verdicts": {
            verdict: [counts[verdict, True], counts[verdict, False]] for verdict in Case.Verdict.values
        },
        "reasons": dict(codes),
        "sensitive": {name: found for name, found in sensitive.items() if found},
    }
    Review.objects.update_or_create(project=project, defaults=totals)
