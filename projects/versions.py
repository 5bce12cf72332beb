"""Making a project, and giving it a new definition."""

import json
from hashlib import sha256

from django.db import transaction

from accounts.models import Institution, User
from projects import audit
from projects.definition import Study
from projects.models import Project, ProjectMember


def store_definition(project: Project, study: Study, *, by: User | None) -> None:
    data = study.model_dump(mode="json")
    project.name = study.name
    project.digest = sha256(json.dumps(data).encode()).hexdigest()
    project.save()
    project.definitions.create(version=project.version, digest=project.digest, data=data, author=by)


@transaction.atomic
def create_project(study: Study, *, institution: Institution, slug: str, by: User | None) -> Project:
    project = Project(institution=institution, slug=slug)
    store_definition(project, study, by=by)
    if by:
        project.members.create(user=by, role=ProjectMember.Role.OWNER)
    audit.record("project.created", project, by=by)
    return project
