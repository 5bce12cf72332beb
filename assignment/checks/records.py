"""How a person has done on attention checks and gold items. Reading it takes no query."""

from dataclasses import asdict, dataclass

from assignment.models import Enrolment


@dataclass(frozen=True)
class Record:
    seen: int = 0
    failed: tuple[str, ...] = ()
    """The items that they failed, by the ids from the items file, which stay valid in an archive."""
    hasty: tuple[str, ...] = ()
    """Those of them that were answered too fast."""
    told: tuple[str, ...] = ()
    """The items whose verdict the person has been told."""

    @property
    def accuracy(self) -> float | None:
        return (self.seen - len(self.failed)) / self.seen if self.seen else None


def record_of(enrolment: Enrolment, kind: str) -> Record:
    if not (stored := enrolment.checks.get(kind)):
        return Record()
    return Record(stored["seen"], *(tuple(stored[ids]) for ids in ("failed", "hasty", "told")))


def keep(enrolment: Enrolment, kind: str, record: Record) -> None:
    """The enrolment must be locked."""
    enrolment.checks[str(kind)] = asdict(record)
