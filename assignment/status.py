from assignment.leases import release
from assignment.locking import locked
from assignment.models import Enrolment


def set_status(enrolment: Enrolment, status: Enrolment.Status) -> None:
    """Stop or resume someone's work. Stopping frees the item that they hold."""
    with locked(enrolment):
        enrolment.status = status
        if status != Enrolment.Status.ACTIVE:
            release(enrolment)
