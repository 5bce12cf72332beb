import json
from io import BytesIO
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assignment.models import Answer, Revision
from exchange.importing.sources import Given
from exchange.imports import import_file
from exchange.models import Import
from projects.access import Can
from projects.api.jobs import JobSerializer
from projects.models import Item
from projects.rest import ProjectEndpoint
from studio.browsing import counted, find_answers, find_items
from studio.items import delete_items, remove_unanswered
from tabular import TableError

# As many as are written in one short transaction. Larger files go to the imports endpoint, and a job.
MOST_ITEMS = 2000


class StoredItemSerializer(serializers.ModelSerializer[Item]):
    data = serializers.DictField(help_text="Every column of its row.")  # type: ignore[assignment]
    answer_count = serializers.IntegerField()

    class Meta:
        model = Item
        fields = ("id", "external_id", "kind", "text", "data", "expected", "explanation", "answer_count")


class ItemSearchSerializer(serializers.Serializer[Any]):
    q = serializers.CharField(required=False, help_text="Words of the text, or a whole id.")
    external_id = serializers.CharField(required=False, help_text="The id that the item has in your file.")
    kind = serializers.ChoiceField(
        Item.Kind.values, required=False, help_text="By default `data`, the real items."
    )
    answered = serializers.BooleanField(required=False, allow_null=True)


class NewItemsSerializer(serializers.Serializer[Any]):
    items = serializers.ListField(
        child=serializers.DictField(),
        min_length=1,
        max_length=MOST_ITEMS,
        help_text='Rows as in a data file, such as `{"id": "a1", "text": "..."}`.',
    )


class AddedItemsSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField()
    known = serializers.IntegerField(help_text="Those that the project already had.")


class RevisionSerializer(serializers.ModelSerializer[Revision]):
    class Meta:
        model = Revision
        fields = ("values", "version", "answered_at")


class StoredAnswerSerializer(serializers.ModelSerializer[Answer]):
    item = serializers.CharField(source="item.external_id")
    annotator = serializers.CharField(source="enrolment.external_id")
    values = serializers.DictField(help_text="By question name.")

    class Meta:
        model = Answer
        fields: tuple[str, ...] = (
            "id", "item", "annotator", "kind", "state", "excluded", "values", "reason", "version", "seconds",
            "answered_at",
        )  # fmt: skip


class AnswerHistorySerializer(StoredAnswerSerializer):
    revisions = RevisionSerializer(many=True, help_text="What it said before each change.")

    class Meta(StoredAnswerSerializer.Meta):
        fields = (*StoredAnswerSerializer.Meta.fields, "shown_order", "revisions")


class AnswerSearchSerializer(serializers.Serializer[Any]):
    q = serializers.CharField(required=False, help_text="Words of the item's text.")
    item = serializers.CharField(required=False, help_text="An item's id in your file.")
    annotator = serializers.CharField(required=False, help_text="An annotator's id.")
    question = serializers.CharField(required=False, help_text="Only those that answer this question.")
    value = serializers.CharField(required=False, help_text="Only those that are, or include, this answer.")
    state = serializers.ChoiceField(Answer.State.values, required=False)
    kind = serializers.ChoiceField(Item.Kind.values, required=False, help_text="The kind of item.")
    excluded = serializers.BooleanField(required=False, allow_null=True)
    version = serializers.IntegerField(required=False, min_value=1, max_value=10**9)


class Items(ProjectEndpoint):
    needs = {"GET": Can.VIEW, "POST": Can.MANAGE, "DELETE": Can.MANAGE}
    serializer_class = StoredItemSerializer
    refusals = (TableError,)
    tag = "items"

    @extend_schema(
        parameters=[ItemSearchSerializer],
        responses=StoredItemSerializer(many=True),
        operation_id="items_list",
    )
    def get(self, request: Request, slug: str) -> Response:
        """The items, in the order in which they were added."""
        return self.page_of(
            find_items(self.project, **self.valid(ItemSearchSerializer, request.query_params))
        )

    @extend_schema(request=NewItemsSerializer, responses={201: AddedItemsSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add items, all or none. Sending one again changes nothing. For a large file, use imports."""
        lines = "\n".join(map(json.dumps, self.valid(NewItemsSerializer)["items"]))
        given = Given(BytesIO(lines.encode()), "items.jsonl")
        counts = import_file(self.project, Import.Kind.ITEMS, given, by=self.user).counts
        return Response({"added": counts["items"], "known": counts["items_known"]}, 201)

    @extend_schema(responses={202: JobSerializer}, operation_id="items_clear")
    def delete(self, request: Request, slug: str) -> Response:
        """Remove every real item that nobody has answered. The study must not be open."""
        return Response(JobSerializer(remove_unanswered(self.project, by=self.user)).data, 202)


class OneItem(ProjectEndpoint):
    needs = {"GET": Can.VIEW, "DELETE": Can.MANAGE}
    serializer_class = StoredItemSerializer
    tag = "items"

    def get(self, request: Request, slug: str, id: int) -> Response:
        """One item."""
        return self.show(get_object_or_404(counted(self.project.items.all()), pk=id))

    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Remove an item that nobody has answered. The study must not be open."""
        delete_items(self.project, [get_object_or_404(self.project.items, pk=id).pk], by=self.user)
        return Response(status=204)


class Answers(ProjectEndpoint):
    needs = {"GET": Can.VIEW}
    serializer_class = StoredAnswerSerializer
    tag = "answers"

    @extend_schema(
        parameters=[AnswerSearchSerializer],
        responses=StoredAnswerSerializer(many=True),
        operation_id="answers_list",
    )
    def get(self, request: Request, slug: str) -> Response:
        """Each person's own answers, oldest first, with skips and reports."""
        found = find_answers(self.project, **self.valid(AnswerSearchSerializer, request.query_params))
        return self.page_of(found.defer("item__data", "item__text"))


class OneAnswer(ProjectEndpoint):
    needs = {"GET": Can.VIEW}
    serializer_class = AnswerHistorySerializer
    tag = "answers"

    def get(self, request: Request, slug: str, id: int) -> Response:
        """One answer, with its earlier versions."""
        return self.show(get_object_or_404(self.project.answers, pk=id))
