from django.db.models import QuerySet

from accounts.models import AuditEvent, Institution, User


def record(action: str, institution: Institution, *, by: User | None, **details: object) -> None:
    """For a change that is not about one project. Call inside the transaction that makes it."""
    AuditEvent.objects.create(institution=institution, actor=by, action=action, details=details)


def events_of(
    institution: Institution, *, project: str = "", action: str = "", actor: str = ""
) -> QuerySet[AuditEvent]:
    """`action` is any part of the action's name, and `actor` is an email address."""
    wanted = {"project_slug": project, "action__icontains": action, "actor__email": actor.lower()}
    events = institution.audit_events.select_related("actor")
    return events.filter(**{lookup: value for lookup, value in wanted.items() if value})
