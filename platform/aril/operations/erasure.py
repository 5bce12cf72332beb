from django.db import transaction

from aril.operations.copies import discard_copies
from surveys.privacy import Erasure, eraser


@eraser
def discard_copies_that_hold_it(erasure: Erasure) -> None:
    transaction.on_commit(discard_copies, robust=True)
