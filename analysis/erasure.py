from django.db.models import Q

from analysis.models import Analysis, Plan
from surveys.privacy import Erasure, Fate, declare, eraser

declare(Fate.NOT_PERSONAL, Plan, why="A plan holds the researchers' own figures, and no answer.")
declare(
    Fate.ERASED,
    Analysis,
    why=(
        "Diagnostics, reports and comparisons between groups are removed. Other comparisons hold only totals."
    ),
    rewrite=True,
)


@eraser
def forget_results(erasure: Erasure) -> None:
    analyses = erasure.project.analyses
    about_people = Q(kind=Analysis.Kind.REPORT)
    if erasure.enrolment_id:
        about_people |= Q(kind=Analysis.Kind.DIAGNOSTICS)
    analyses.filter(about_people, finished_at__isnull=False).delete()
    # That the comparison was made stays on record.
    analyses.filter(uses_groups=True, finished_at__isnull=False).update(
        result=None, refusal="This result was removed when survey answers were erased. Run it again."
    )
