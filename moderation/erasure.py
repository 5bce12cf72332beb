from moderation.models import Action, Case, Exclusion, Reply, Review
from surveys.privacy import Erasure, Fate, declare, eraser

declare(Fate.ERASED, Case, why="It describes one annotator.")
declare(Fate.ERASED, Reply, why="Their own words.", rewrite=True)
declare(
    Fate.ERASED,
    Review,
    why="Findings about groups go at once, and a new fit replaces the rest.",
    rewrite=True,
)
declare(
    Fate.ANONYMISED,
    Action,
    why="What was done stays, without the words about or to the person.",
    rewrite=True,
)
declare(Fate.NOT_PERSONAL, Exclusion, why="It only links an action to a label, and goes with the label.")


@eraser
def erase_cases(erasure: Erasure) -> None:
    Review.objects.filter(project=erasure.project).update(sensitive={})
    if person := erasure.enrolment_id:
        Case.objects.filter(enrolment=person).delete()
        Case.objects.filter(twin=person).update(twin=None)
        Reply.objects.filter(enrolment=person).delete()
        Action.objects.filter(enrolment=person).update(reason="", message="", undo_reason="", evidence=[])
