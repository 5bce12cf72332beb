from rest_framework.exceptions import PermissionDenied

from accounts.rest.views import Endpoint
from accounts.rules import Audience, Can
from projects.access import project_for
from projects.models import Project


# For a URL that has a `slug`. Reach everything else through `self.project`, never by a posted id alone.
class ProjectEndpoint(Endpoint):
    project: Project
    # What the person's role and the token's scopes both allow.
    permissions: frozenset[Can]
    reaches_deleted = False

    def admit(self, needs: Audience | Can) -> None:
        only = self.token.project_id if self.token else None
        self.project, of_role = project_for(
            self.user, self.kwargs["slug"], only=only, deleted=self.reaches_deleted
        )
        self.permissions = of_role & self.token.allows if self.token else of_role
        self.require(Can(needs))

    def require(self, permission: Can) -> None:
        if permission not in self.permissions:
            raise PermissionDenied(f"This needs `{permission}`, from both your role and the token's scopes.")
