from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import institutions, invitations
from accounts.api.invitations import InvitationSerializer, sent_data
from accounts.audit import events_of
from accounts.models import AuditEvent, Institution, Membership, User
from accounts.rest.views import Endpoint, InstitutionEndpoint
from accounts.rules import Audience

ADMIN = Audience.INSTITUTION_ADMIN


class AccountSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = read_only_fields = ("email", "name", "is_operator")


class InstitutionSerializer(serializers.ModelSerializer[Institution]):
    class Meta:
        model = Institution
        fields = ("slug", "name", "created_at")
        read_only_fields = ("slug",)


class NewInstitutionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=200)
    slug = serializers.SlugField(
        max_length=50, required=False, help_text="By default it is made from the name."
    )
    admin = serializers.EmailField(max_length=254, help_text="Who is invited to be its first admin.")


class MembershipSerializer(serializers.ModelSerializer[Membership]):
    email = serializers.EmailField(source="user.email", read_only=True)
    name = serializers.CharField(source="user.name", read_only=True)
    role = serializers.ChoiceField(Membership.Role.values)

    class Meta:
        model = Membership
        fields = ("id", "email", "name", "role")


class AuditEventSerializer(serializers.ModelSerializer[AuditEvent]):
    project = serializers.CharField(source="project_slug")
    actor = serializers.EmailField(
        source="actor.email", allow_null=True, help_text="Null for the server itself."
    )
    details = serializers.DictField()

    class Meta:
        model = AuditEvent
        fields = ("id", "at", "action", "actor", "project", "details")


class AuditFilterSerializer(serializers.Serializer[Any]):
    project = serializers.CharField(required=False, help_text="A project's slug.")
    action = serializers.CharField(required=False, help_text="Any part of the action's name.")
    actor = serializers.CharField(required=False, help_text="An email address.")


class Me(Endpoint):
    needs = {"GET": Audience.SIGNED_IN}
    serializer_class = AccountSerializer
    tag = "account"

    def get(self, request: Request) -> Response:
        """Whose token this is."""
        return self.show(self.user)


class Institutions(Endpoint):
    needs = {"GET": Audience.SIGNED_IN, "POST": Audience.OPERATOR}
    serializer_class = InstitutionSerializer
    tag = "institutions"

    @extend_schema(responses=InstitutionSerializer(many=True), operation_id="institutions_list")
    def get(self, request: Request) -> Response:
        """The institutions that you belong to. An operator sees them all."""
        everything = self.user.is_operator
        return self.page_of(
            Institution.objects.all() if everything else institutions.institutions_of(self.user)
        )

    @extend_schema(request=NewInstitutionSerializer, responses={201: InvitationSerializer})
    def post(self, request: Request) -> Response:
        """Create an institution. The reply is the invitation to its first admin."""
        given = self.valid(NewInstitutionSerializer)
        made = institutions.create_institution(given["name"], given.get("slug", ""), by=self.user)
        return Response(
            sent_data(invitations.invite(made, given["admin"], Membership.Role.ADMIN, by=self.user)), 201
        )


class OneInstitution(InstitutionEndpoint):
    needs = {"GET": ADMIN, "PUT": ADMIN}
    serializer_class = InstitutionSerializer

    def get(self, request: Request, institution: str) -> Response:
        """One institution."""
        return self.show(self.institution)

    def put(self, request: Request, institution: str) -> Response:
        """Rename it."""
        institutions.rename_institution(
            self.institution, self.valid(InstitutionSerializer)["name"], by=self.user
        )
        return self.show(self.institution)


class Members(InstitutionEndpoint):
    needs = {"GET": ADMIN}
    serializer_class = MembershipSerializer

    @extend_schema(responses=MembershipSerializer(many=True))
    def get(self, request: Request, institution: str) -> Response:
        """Its members. People join by accepting an invitation."""
        return self.page_of(self.institution.memberships.select_related("user"))


class OneMember(InstitutionEndpoint):
    needs = {"PUT": ADMIN, "DELETE": ADMIN}
    serializer_class = MembershipSerializer

    def put(self, request: Request, institution: str, id: int) -> Response:
        """Change a member's role. The last admin cannot step down."""
        membership = get_object_or_404(self.institution.memberships, pk=id)
        institutions.change_role(membership, self.valid(MembershipSerializer)["role"], by=self.user)
        return self.show(membership)

    def delete(self, request: Request, institution: str, id: int) -> Response:
        """Remove a member, from the institution's projects too."""
        institutions.remove_member(get_object_or_404(self.institution.memberships, pk=id), by=self.user)
        return Response(status=204)


class AuditLog(InstitutionEndpoint):
    needs = {"GET": ADMIN}
    serializer_class = AuditEventSerializer
    ordering = "-id"

    @extend_schema(parameters=[AuditFilterSerializer], responses=AuditEventSerializer(many=True))
    def get(self, request: Request, institution: str) -> Response:
        """Who did what, newest first."""
        return self.page_of(
            events_of(self.institution, **self.valid(AuditFilterSerializer, request.query_params))
        )
