"""Making the demonstration's project and its account. Safe to repeat."""

import secrets
from pathlib import Path

from accounts.errors import Refusal
from accounts.first_admin import make_admin
from accounts.models import Institution, User
from accounts.people import create_account
from aggregation.reading import fit_now
from aril.demo.crowd import simulate
from exchange.studies import create_study
from projects.definition import load_study
from projects.models import Project

SLUG, EMAIL = "demo", "demo@example.org"
STUDY_FILE = Path(__file__).with_name("study.yaml")


def demo_project() -> Project:
    project = Project.objects.filter(slug=SLUG).first()
    if project is None:
        institution, _ = Institution.objects.get_or_create(slug=SLUG, defaults={"name": "Demonstration"})
        study = load_study(STUDY_FILE)
        project, _ = create_study(
            study, institution=institution, slug=SLUG, by=None, open_now=True, simulated=True
        )
    if not project.simulated or project.deleted_at:
        raise Refusal(f"The name {SLUG!r} is taken on this site. Set ARIL_HOME to a new folder for the demo.")
    if not project.enrolments.exists():
        simulate(project)
    fit_now(project)
    return project


def new_password(project: Project) -> str:
    """Of the demonstration's account, which reaches only the demonstration's institution."""
    password = secrets.token_urlsafe(9)
    user = User.objects.filter(email=EMAIL).first() or create_account(EMAIL, None, name="Demo", verified=True)
    user.set_password(password)
    user.save(update_fields=["password"])
    make_admin(user, project.institution)
    return password
