"""Training, attention checks and gold items: everything with an expected answer."""

from assignment.checks.records import Record, record_of

__all__ = ["Record", "record_of"]
