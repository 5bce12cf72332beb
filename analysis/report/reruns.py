"""Every comparison that was planned or tried. A report that picked among them would mislead."""

from collections import Counter
from dataclasses import dataclass

from aggregation.sheet import Sheet
from analysis.comparing import Compared, compared
from analysis.models import Analysis
from analysis.specs import Spec
from crowdstats import StatsError

MOST_RERUNS = 40


@dataclass(frozen=True)
class Rerun:
    spec: Spec
    looks: int  # how often it had been run before
    outcome: Compared | None
    refusal: str = ""


def reruns_of(sheet: Sheet, *, groups: bool) -> tuple[list[Rerun], int]:
    """The comparisons, planned ones first, and how many more this report may not or cannot hold."""
    project = sheet.project
    planned = (
        project.plans.filter(comparison__isnull=False).order_by("pk").values_list("comparison", flat=True)
    )
    tried = project.analyses.filter(kind=Analysis.Kind.COMPARISON, answers__isnull=False).order_by("pk")
    looks = Counter(map(Spec.from_dict, tried.values_list("request", flat=True)))
    specs = list(dict.fromkeys([*(Spec.from_dict(stored) for stored in planned if stored), *looks]))
    tests = []
    for spec in [spec for spec in specs if groups or spec.between != "group"][:MOST_RERUNS]:
        try:
            tests.append(Rerun(spec, looks[spec], compared(project, spec, sheet)))
        except StatsError as error:
            tests.append(Rerun(spec, looks[spec], None, str(error)))
    return tests, len(specs) - len(tests)
