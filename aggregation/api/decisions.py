from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation import adjudication
from aggregation.models import Decision
from projects.access import Can
from projects.models import Item
from projects.rest import ProjectEndpoint


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    item = serializers.CharField(source="item.external_id", help_text="The item's id, as in its file.")

    class Meta:
        model = Decision
        fields = ("id", "item", "measure", "part", "label", "note", "gold", "decided_at")
        read_only_fields = ("decided_at",)
        validators: list[object] = []  # Deciding again replaces the decision.


class DecisionEndpoint(ProjectEndpoint):
    serializer_class = DecisionSerializer
    tag = "results"


class Decisions(DecisionEndpoint):
    needs = {"GET": Can.VIEW, "POST": Can.MODERATE}

    @extend_schema(responses=DecisionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The labels that staff have decided."""
        return self.page_of(self.project.decisions.select_related("item"))

    @extend_schema(responses={201: DecisionSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Decide an item's label. It overrides the model in exports. Later fits take `gold` as known."""
        data = self.valid(DecisionSerializer)
        named = data.pop("item")["external_id"]
        item = get_object_or_404(self.project.items, kind=Item.Kind.DATA, external_id=named)
        return self.show(adjudication.decide(self.project, item.pk, **data, by=self.user), 201)


class OneDecision(DecisionEndpoint):
    needs = {"DELETE": Can.MODERATE}

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Undo a decision."""
        adjudication.withdraw_decision(get_object_or_404(self.project.decisions, pk=id), by=self.user)
        return Response(status=204)
