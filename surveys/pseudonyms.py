from django.utils.crypto import salted_hmac

from projects.models import Project


def pseudonym(project: Project, enrolment_id: int) -> str:
    """The same in every export of this project. Not being made from their id, it links to nothing."""
    mark = salted_hmac("pseudonym", f"{project.pk}:{enrolment_id}", algorithm="sha256")
    return f"p-{mark.hexdigest()[:16]}"
