from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import invitations
from accounts.models import Invitation, Membership
from accounts.rest.views import InstitutionEndpoint
from accounts.rules import Audience


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    institution = serializers.CharField(source="institution.slug")
    project = serializers.CharField(source="project.slug", allow_null=True)
    link = serializers.CharField(
        required=False, help_text="Given once, when the invitation is made, unless it was mailed. Pass it on."
    )

    class Meta:
        model = Invitation
        fields = ("id", "email", "role", "institution", "project", "mailed", "expires_at", "link")


class NewInvitationSerializer(serializers.Serializer[Any]):
    email = serializers.EmailField(max_length=254)
    role = serializers.ChoiceField(Membership.Role.values)


def sent_data(sent: invitations.Sent) -> dict[str, Any]:
    return {**InvitationSerializer(sent.invitation).data, **({"link": sent.link} if sent.link else {})}


class Invitations(InstitutionEndpoint):
    needs = {"GET": Audience.INSTITUTION_ADMIN, "POST": Audience.INSTITUTION_ADMIN}
    serializer_class = InvitationSerializer

    @extend_schema(responses=InvitationSerializer(many=True))
    def get(self, request: Request, institution: str) -> Response:
        """The invitations that are waiting, to the institution and to its projects."""
        return self.page_of(self.institution.invitations.pending().select_related("project"))

    @extend_schema(request=NewInvitationSerializer, responses={201: InvitationSerializer})
    def post(self, request: Request, institution: str) -> Response:
        """Invite someone to the institution."""
        sent = invitations.invite(self.institution, **self.valid(NewInvitationSerializer), by=self.user)
        return Response(sent_data(sent), 201)


class OneInvitation(InstitutionEndpoint):
    needs = {"DELETE": Audience.INSTITUTION_ADMIN}
    serializer_class = InvitationSerializer

    def delete(self, request: Request, institution: str, id: int) -> Response:
        """Withdraw an invitation."""
        invitations.withdraw(get_object_or_404(self.institution.invitations, pk=id), by=self.user)
        return Response(status=204)
