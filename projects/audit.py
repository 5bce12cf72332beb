from accounts.models import AuditEvent, User
from projects.models import Project


def record(action: str, project: Project, *, by: User | None, **details: object) -> None:
    """Call inside the transaction that makes the change. `by` is None for a command or the worker."""
    AuditEvent.objects.create(
        institution_id=project.institution_id,
        project_slug=project.slug,
        actor=by,
        action=action,
        details=details,
    )
