"""The same few items for everyone, in the same order, before the real ones."""

from assignment.models import Enrolment
from projects.models import Item


def calibration_of(enrolment: Enrolment) -> tuple[Item | None, int, int]:
    """The person's next calibration item, how many they have been through, and how many there are."""
    items = enrolment.project.items.filter(kind=Item.Kind.CALIBRATION)
    left = items.exclude(answers__enrolment=enrolment).order_by("id")
    total = items.count()
    return left.first(), total - left.count(), total
