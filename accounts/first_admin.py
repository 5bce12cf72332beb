"""A site starts with no account. Whoever can read the server's output makes the first."""

from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.signing import BadSignature, TimestampSigner
from django.core.validators import validate_email
from django.db import transaction
from django.urls import reverse

from accounts import audit
from accounts.errors import Refusal
from accounts.institutions import admit, default_institution, lock, rename_institution
from accounts.models import Institution, Membership, User
from accounts.people import create_account

VALID_FOR = timedelta(days=1)
SALT = "first-admin"


def greeting() -> str:
    if User.objects.exists():
        return ""
    key = TimestampSigner(salt=SALT).sign("1")
    link = f"{settings.SITE_URL}{reverse('first_admin', args=[key])}"
    return f"Nobody has an account yet. This link makes the first one, within a day:\n{link}"


def opens(key: str) -> bool:
    try:
        TimestampSigner(salt=SALT).unsign(key, max_age=VALID_FOR)
    except BadSignature:
        return False
    return not User.objects.exists()


@transaction.atomic
def make_admin(user: User, institution: Institution) -> None:
    """They also come to own the projects that have no owner, such as those made by a command."""
    admit(institution, user, Membership.Role.ADMIN, by=None)
    for project in institution.projects.exclude(members__role="owner"):
        project.members.update_or_create(user=user, defaults={"role": "owner"})
        audit.record("team.added", institution, project.slug, by=None, member=user.email, role="owner")


@transaction.atomic
def create_first_admin(
    email: str, password: str | None, *, name: str = "", institution_name: str = ""
) -> User:
    institution = default_institution()
    lock(institution)
    if User.objects.exists():
        raise Refusal("This site already has its first account. Ask for an invitation.")
    user = create_account(email, password, name=name, verified=True)
    user.is_operator = True
    user.save(update_fields=["is_operator"])
    if institution_name:
        rename_institution(institution, institution_name, by=user)
    make_admin(user, institution)
    return user


@transaction.atomic
def appoint(email: str, slug: str = "", *, operator: bool = False) -> tuple[User, Institution]:
    """What `aril admin create` does. Whoever can run it vouches for a new account's address."""
    try:
        validate_email(email)
    except ValidationError:
        raise Refusal(f"{email!r} is not an email address.") from None
    known = list(Institution.objects.order_by("slug")) or [default_institution()]
    chosen = [each for each in known if slug in ("", each.slug)]
    if len(chosen) != 1:
        raise Refusal(f"Name the institution with --institution: {', '.join(each.slug for each in known)}.")
    operator = operator or not User.objects.exists()
    user = User.objects.filter(email=email.lower()).first() or create_account(email, None, verified=True)
    if not user.owns_address:
        raise Refusal(
            f"The account {user.email} was made by a passed-on link, so someone else may hold it. Give the "
            f"address's owner the link from `aril admin reset {user.email}`, and try again once it is used."
        )
    if operator and not user.is_operator:
        user.is_operator = True
        user.save(update_fields=["is_operator"])
        audit.record("operator.appointed", chosen[0], by=None, member=user.email)
    make_admin(user, chosen[0])
    return user, chosen[0]
