from accounts.models.audit import AuditEvent
from accounts.models.institutions import Institution, Membership
from accounts.models.invitations import Invitation
from accounts.models.limits import CacheEntry, RequestCount
from accounts.models.tokens import ApiToken
from accounts.models.users import User

__all__ = [
    "ApiToken",
    "AuditEvent",
    "CacheEntry",
    "Institution",
    "Invitation",
    "Membership",
    "RequestCount",
    "User",
]
