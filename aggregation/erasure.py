from aggregation.models import Decision, Fit, ItemResult, Result, Score, Standing, Start, Tracker
from aggregation.refits import refresh
from surveys.privacy import Erasure, Fate, declare, eraser

declare(
    Fate.ERASED,
    Result,
    why="Findings about groups go at once, and a new fit replaces the rest.",
    rewrite=True,
)
declare(Fate.ERASED, Standing, Start, why="They describe single annotators.")
declare(Fate.ERASED, ItemResult, Score, why="A new fit replaces them. They name no group and no person.")
declare(Fate.NOT_PERSONAL, Fit, Tracker, Decision, why="Settings, totals and the staff's own labels.")


@eraser
def erase_results(erasure: Erasure) -> None:
    project = erasure.project
    Result.objects.filter(fit__project=project).update(groups={}, sensitive={})
    Start.objects.filter(result__fit__project=project).delete()
    if erasure.enrolment_id:
        Standing.objects.filter(enrolment=erasure.enrolment_id).delete()
    if erasure.labels_removed:
        Result.objects.filter(fit__project=project, kind="text").delete()
    if project.fits.update(held_until=None):
        refresh(project)
