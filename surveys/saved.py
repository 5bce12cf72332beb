"""An institution's own surveys, kept for reuse."""

from django.db import transaction
from django.db.models import QuerySet

from accounts.errors import Refusal
from accounts.models import Membership, User
from projects import audit
from projects.models import Project
from surveys.editing import Edit
from surveys.models import SavedSurvey


def saved_for(project: Project) -> QuerySet[SavedSurvey]:
    return SavedSurvey.objects.filter(institution_id=project.institution_id)


@transaction.atomic
def save_survey(project: Project, name: str, *, with_consent: bool, by: User) -> SavedSurvey:
    """Only the questions are kept, never anyone's answers."""
    study = project.study
    pages = (study.pages("consent") if with_consent else ()) + study.pages("prestudy", "poststudy")
    if not pages:
        raise Refusal("This study has no survey to save. Add some questions first.")
    fields = {"pages": [page.model_dump(mode="json") for page in pages], "author": by}
    saved, new = SavedSurvey.objects.get_or_create(
        institution_id=project.institution_id, name=name, defaults=fields
    )
    if not new:
        raise Refusal(f"A survey named {name!r} is already saved. Choose another name.")
    audit.record("survey.saved", project, by=by, survey=saved.pk)
    return saved


def use_survey(project: Project, saved: SavedSurvey, *, by: User, version: int | None) -> None:
    edit = Edit(project)
    has_consent = bool(project.study.pages("consent"))
    edit.add_pages([page for page in saved.pages if not (has_consent and page["type"] == "consent")])
    edit.save(by=by, version=version)


@transaction.atomic
def delete_survey(project: Project, saved: SavedSurvey, *, by: User) -> None:
    admin = by.memberships.filter(institution_id=saved.institution_id, role=Membership.Role.ADMIN)
    if saved.author_id != by.pk and not admin.exists():
        raise Refusal("Only whoever saved this survey, or an admin of the institution, can delete it.")
    audit.record("survey.deleted", project, by=by, survey=saved.pk)
    saved.delete()
