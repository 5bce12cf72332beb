from django.db.models import QuerySet

from accounts.models import AuditEvent, Institution, User


def record(
    action: str, institution: Institution, slug: str = "", /, *, by: User | None, **details: object
) -> None:
    """Call inside the transaction that makes the change. `slug` is the project that it is about, if any."""
    AuditEvent.objects.create(
        institution=institution, project_slug=slug, actor=by, action=action, details=details
    )


def events_of(
    institution: Institution, *, project: str = "", action: str = "", actor: str = ""
) -> QuerySet[AuditEvent]:
    """`action` is any part of the action's name, and `actor` is an email address."""
    wanted = {"project_slug": project, "action__icontains": action, "actor__email": actor.lower()}
    events = institution.audit_events.select_related("actor")
    return events.filter(**{lookup: value for lookup, value in wanted.items() if value})
