"""The hidden field that ties a form to the item which it showed.

A second tab therefore answers its own item. It is encrypted, because an id would give check items away.
"""

import struct
import time
from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from functools import cache

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.utils.crypto import salted_hmac

from assignment.models import Enrolment

# Fixed widths, so that the length says nothing either.
LAYOUT = struct.Struct("!QQdIIII")


@dataclass(frozen=True)
class Ticket:
    item_id: int
    shown_at: float = field(default_factory=time.time)
    back: int = 0
    """How many answers ago the item was answered; 0 for a new one."""
    step: int = 0
    """Counts the moves in training, where one item may be answered several times."""
    notices: int = 0
    """How many waiting notices were shown with it."""
    version: int = 0
    """The version of the study whose questions were shown."""

    @property
    def age(self) -> float:
        return max(time.time() - self.shown_at, 0)


@cache
def cipher(secret: str) -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac(__name__, "", secret, algorithm="sha256").digest()))


def seal(enrolment: Enrolment, ticket: Ticket) -> str:
    content = LAYOUT.pack(enrolment.pk, *vars(ticket).values())
    return cipher(settings.SECRET_KEY).encrypt(content).decode()


def unseal(enrolment: Enrolment, sealed: str) -> Ticket | None:
    """None unless this very person was given the ticket."""
    try:
        owner, *fields = LAYOUT.unpack(cipher(settings.SECRET_KEY).decrypt(sealed.encode()))
    except InvalidToken:
        return None
    return Ticket(*fields) if owner == enrolment.pk else None
