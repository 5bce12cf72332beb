from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.rules import Can
from exchange.exporting.catalogue import FORMATS, TABLES
from exchange.exports import ARCHIVE, EVERYTHING, discard_exports, exports_of, request_export
from exchange.models import Export
from exchange.pages.exports import file_of
from projects.rest import ProjectEndpoint


class NewExportSerializer(serializers.Serializer[Any]):
    table = serializers.ChoiceField(
        [EVERYTHING, *TABLES, ARCHIVE],
        default=EVERYTHING,
        help_text="`everything` is a zip of all tables. `archive` is the whole project, for another site.",
    )
    format = serializers.ChoiceField(list(FORMATS), default="csv")
    survey_answers = serializers.BooleanField(default=False, help_text="Needs `see_survey_answers`.")
    pseudonyms = serializers.BooleanField(
        default=False, help_text="Replace annotators' ids, for publication."
    )


class ExportSerializer(serializers.Serializer[Export]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    table = serializers.CharField()
    format = serializers.CharField()
    survey_answers = serializers.BooleanField()
    pseudonyms = serializers.BooleanField()
    status = serializers.CharField(help_text="running, done or failed.")
    error = serializers.CharField(source="failure", allow_blank=True)
    size = serializers.IntegerField(allow_null=True, help_text="In bytes.")
    dictionary = serializers.JSONField(help_text="For one table: each column's name, type and meaning.")
    job = serializers.IntegerField(source="job_id", allow_null=True)
    created_at = serializers.DateTimeField()


class ExportEndpoint(ProjectEndpoint):
    serializer_class = ExportSerializer
    tag = "exports"

    @property
    def own(self) -> QuerySet[Export]:
        return exports_of(self.project, self.user, self.permissions)


class Exports(ExportEndpoint):
    needs = {"GET": Can.EXPORT, "POST": Can.EXPORT}
    ordering = "-id"

    @extend_schema(responses=ExportSerializer(many=True), operation_id="exports_list")
    def get(self, request: Request, slug: str) -> Response:
        """The files prepared for you in the last day, newest first."""
        return self.page_of(self.own)

    @extend_schema(request=NewExportSerializer, responses={202: ExportSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Prepare a file in the background. Ask until `status` is `done`, then fetch its `file/`."""
        choice = self.valid(NewExportSerializer)
        return self.show(
            request_export(self.project, **choice, by=self.user, permissions=self.permissions), 202
        )


class OneExport(ExportEndpoint):
    needs = {"GET": Can.EXPORT, "DELETE": Can.EXPORT}

    def get(self, request: Request, slug: str, id: int) -> Response:
        """Whether a file is ready."""
        return self.show(get_object_or_404(self.own, pk=id))

    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Remove the file from the site now."""
        discard_exports(self.own.filter(pk=get_object_or_404(self.own, pk=id).pk))
        return Response(status=204)


class ExportFile(ExportEndpoint):
    needs = {"GET": Can.EXPORT}

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str, id: int) -> FileResponse:
        """The prepared file."""
        return file_of(get_object_or_404(self.own, pk=id))

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)
