from typing import Any, ClassVar, cast

from django.db.models import QuerySet
from rest_framework.exceptions import MethodNotAllowed, NotAuthenticated, PermissionDenied
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts.access import administered
from accounts.models import ApiToken, Institution, User
from accounts.rules import Audience, Can


# These base classes have no docstrings: the OpenAPI document would repeat them for each endpoint.
class Endpoint(GenericAPIView[Any]):
    # Who may use each method. A method that is not named here is refused.
    needs: ClassVar[dict[str, Any]] = {}
    # Errors whose messages are written for users. They become a 400.
    refusals: ClassVar[tuple[type[Exception], ...]] = ()
    tag: ClassVar[str] = ""
    ordering: ClassVar[str] = "id"

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def token(self) -> ApiToken | None:
        return cast(ApiToken | None, self.request.auth)

    def check_permissions(self, request: Request) -> None:
        if not request.user.is_authenticated:
            raise NotAuthenticated("Send a token: `Authorization: Bearer aril_...`.")
        method = "GET" if request.method == "HEAD" else str(request.method)
        if method not in self.needs:
            raise MethodNotAllowed(method)
        self.admit(self.needs[method])

    def admit(self, needs: Audience | Can) -> None:
        if needs == Audience.OPERATOR and not self.user.is_operator:
            raise PermissionDenied("Only a site operator may do this.")
        if needs != Audience.SIGNED_IN:
            self.require_scope(Can.ADMINISTER)

    def require_scope(self, scope: Can) -> None:
        """For what reaches beyond any one project."""
        if self.token and (scope not in self.token.allows or self.token.project_id):
            raise PermissionDenied(
                f"This needs a token with the scope `{scope}` that is not bound to one project."
            )

    def valid(self, serializer: type[BaseSerializer[Any]], data: Any = None) -> Any:
        """The request's body, or `data` such as the query string, once it has passed the serializer."""
        given = serializer(
            data=self.request.data if data is None else data, context=self.get_serializer_context()
        )
        given.is_valid(raise_exception=True)
        return given.validated_data

    def page_of(self, rows: QuerySet[Any, Any]) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)

    def show(self, instance: object, status: int = 200) -> Response:
        return Response(self.get_serializer(instance).data, status)


class InstitutionEndpoint(Endpoint):
    institution: Institution
    tag = "institutions"

    def admit(self, needs: Audience | Can) -> None:
        self.institution = administered(self.user, self.kwargs["institution"])
        self.require_scope(Can.ADMINISTER)
