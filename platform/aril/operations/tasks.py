from aril.operations.copies import KEPT_FOR, discard_copies
from jobs.registry import periodic
from surveys.models import Sweep


@periodic(seconds=600)
def discard_old_copies() -> None:
    # Screening erases answers too, and leaves only a sweep to show for it.
    discard_copies(older_than=None if Sweep.objects.exists() else KEPT_FOR)
