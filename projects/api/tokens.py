from datetime import timedelta
from typing import Any

from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import ApiToken
from accounts.rest.views import Endpoint
from accounts.rules import Audience, Can
from accounts.tokens import create_token, revoke_token
from projects.access import project_for

SCOPES = [scope.value for scope in Can]


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    scopes = serializers.ListField(child=serializers.ChoiceField(SCOPES))
    project = serializers.CharField(source="project.slug", allow_null=True)
    secret = serializers.CharField(required=False, help_text="Given once, when the token is made.")

    class Meta:
        model = ApiToken
        fields = (
            "id",
            "name",
            "hint",
            "scopes",
            "project",
            "created_at",
            "expires_at",
            "last_used_at",
            "secret",
        )


class NewTokenSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=100)
    scopes = serializers.ListField(child=serializers.ChoiceField(SCOPES), default=list, max_length=20)
    project = serializers.SlugField(required=False, help_text="Binds the token to one project.")
    days = serializers.IntegerField(min_value=1, max_value=3650, default=90)


class TokenEndpoint(Endpoint):
    serializer_class = TokenSerializer
    tag = "account"

    def admit(self, needs: Audience | Can) -> None:
        self.require_scope(Can.ADMINISTER)


class Tokens(TokenEndpoint):
    needs = {"GET": Audience.SIGNED_IN, "POST": Audience.SIGNED_IN}

    @extend_schema(responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your tokens. Managing them takes the scope `administer`."""
        return self.page_of(self.user.tokens.live().select_related("project"))

    @extend_schema(request=NewTokenSerializer, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        """Make a token. It cannot have more scopes, or a longer life, than the one that makes it."""
        given, maker = self.valid(NewTokenSerializer), self.token
        if maker and not set(given["scopes"]) <= maker.allows:
            raise PermissionDenied("A token cannot give a scope that it lacks.")
        if maker and maker.expires_at and maker.expires_at < timezone.now() + timedelta(days=given["days"]):
            raise PermissionDenied("A token cannot make one that outlives it. Ask for fewer `days`.")
        slug = given.pop("project", None)
        token, secret = create_token(
            self.user, **given, project_id=project_for(self.user, slug)[0].pk if slug else None
        )
        return Response({**TokenSerializer(token).data, "secret": secret}, 201)


class OneToken(TokenEndpoint):
    needs = {"DELETE": Audience.SIGNED_IN}

    def delete(self, request: Request, id: int) -> Response:
        """Revoke a token."""
        revoke_token(get_object_or_404(self.user.tokens.live(), pk=id), by=self.user)
        return Response(status=204)
