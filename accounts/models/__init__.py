from accounts.models.audit import AuditEvent
from accounts.models.institutions import Institution, Membership
from accounts.models.users import User

__all__ = ["AuditEvent", "Institution", "Membership", "User"]
