from accounts.models import AuditEvent, Institution, User


def record(action: str, institution: Institution, *, by: User | None, **details: object) -> None:
    """For a change that is not about one project. Call inside the transaction that makes it."""
    AuditEvent.objects.create(institution=institution, actor=by, action=action, details=details)
