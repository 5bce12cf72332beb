from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import invitations
from accounts.api.invitations import InvitationSerializer, sent_data
from projects.access import Can
from projects.members import Role, add_member, change_member, remove_member
from projects.models import ProjectMember
from projects.rest import ProjectEndpoint


class TeamMemberSerializer(serializers.ModelSerializer[ProjectMember]):
    email = serializers.EmailField(source="user.email", read_only=True)
    name = serializers.CharField(source="user.name", read_only=True)
    role = serializers.ChoiceField(Role.values)
    sees_survey_answers = serializers.BooleanField(
        default=False, help_text="For managers and analysts. Owners always do."
    )

    class Meta:
        model = ProjectMember
        fields = ("id", "email", "name", "role", "sees_survey_answers")


class NewTeamMemberSerializer(serializers.Serializer[Any]):
    email = serializers.EmailField(max_length=254)
    role = serializers.ChoiceField(Role.values)


class TeamEndpoint(ProjectEndpoint):
    serializer_class: Any = TeamMemberSerializer
    tag = "team"


class Team(TeamEndpoint):
    needs = {"GET": Can.MANAGE, "POST": Can.ADMINISTER}

    @extend_schema(responses=TeamMemberSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The people who have a role in the project."""
        return self.page_of(self.project.members.select_related("user"))

    @extend_schema(
        request=NewTeamMemberSerializer, responses={201: TeamMemberSerializer, 202: InvitationSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Add a member of the institution (201), or invite anyone else (202)."""
        added = add_member(self.project, **self.valid(NewTeamMemberSerializer), by=self.user)
        return (
            Response(sent_data(added), 202) if isinstance(added, invitations.Sent) else self.show(added, 201)
        )


class TeamMember(TeamEndpoint):
    needs = {"PUT": Can.ADMINISTER, "DELETE": Can.ADMINISTER}

    def put(self, request: Request, slug: str, id: int) -> Response:
        """Change someone's role. The last owner cannot step down."""
        member = get_object_or_404(self.project.members, pk=id)
        change_member(member, **self.valid(TeamMemberSerializer), by=self.user)
        return self.show(member)

    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Take someone off the team."""
        remove_member(get_object_or_404(self.project.members, pk=id), by=self.user)
        return Response(status=204)


class TeamInvitations(TeamEndpoint):
    needs = {"GET": Can.MANAGE}
    serializer_class = InvitationSerializer

    @extend_schema(responses=InvitationSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The invitations to the team that are waiting."""
        return self.page_of(self.project.invitations.pending().select_related("institution"))


class TeamInvitation(TeamEndpoint):
    needs = {"DELETE": Can.ADMINISTER}

    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Withdraw an invitation to the team."""
        invitations.withdraw(get_object_or_404(self.project.invitations, pk=id), by=self.user)
        return Response(status=204)
