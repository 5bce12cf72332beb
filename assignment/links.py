"""Making and revoking join links."""

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from assignment.models import JoinLink
from assignment.models.links import new_token
from projects import audit
from projects.models import Project


@transaction.atomic
def create_link(project: Project, *, by: User | None, label: str = "", personal: bool = False) -> JoinLink:
    link = project.join_links.create(label=label, personal=personal)
    audit.record("link.created", project, by=by, link=link.pk, personal=personal)
    return link


@transaction.atomic
def revoke_link(link: JoinLink, *, by: User | None) -> None:
    """Those who joined by a shared link carry on. Revoking an invitation also signs its person out."""
    if link.personal:  # The person before the link, as in a withdrawal, or the two could deadlock.
        link.enrolments.update(secret=new_token())
    link.revoked_at = timezone.now()
    link.save(update_fields=["revoked_at"])
    audit.record("link.revoked", link.project, by=by, link=link.pk)


def shared_link(project: Project) -> JoinLink | None:
    return project.join_links.filter(personal=False, revoked_at=None).order_by("pk").first()


def join_url(link: JoinLink) -> str:
    """The address to hand out. Prolific fills in its placeholders for each person."""
    login = link.project.study.login
    if link.personal or not login.is_prolific:
        return link.url
    return (
        f"{link.url}?{login.url_argument}={{{{%PROLIFIC_PID%}}}}"
        "&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    )
