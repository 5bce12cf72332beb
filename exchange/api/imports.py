from dataclasses import asdict
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.institutions import starts_projects_in
from accounts.rest.views import Endpoint
from accounts.rules import Audience, Can
from exchange import uploads
from exchange.forms import ITEM_KINDS, KINDS, LAYOUTS
from exchange.importing.work import ImportOptions
from exchange.imports import REFUSALS
from exchange.models import Import
from exchange.previews import preview
from jobs.models import Job
from projects.rest import ProjectEndpoint


def _optional(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=2000, help_text=help_text)


class ImportOptionsSerializer(serializers.Serializer[Any]):
    item_col = _optional("The column of item ids.")
    annotator_col = _optional("The column of annotator ids.")
    label_col = _optional("The column of labels.")
    text_col = _optional("The column of item texts. With labels, it adds the items that the project lacks.")
    survey_cols = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Columns about the annotator."
    )
    scheme = _optional("The one question that is imported.")
    layout = serializers.ChoiceField(list(LAYOUTS), required=False)
    encoding = _optional("Such as windows-1252.")
    sheet = _optional("The sheet of a workbook.")
    item_kind = serializers.ChoiceField(list(ITEM_KINDS), required=False, help_text="What items are for.")
    number_rows = serializers.BooleanField(required=False, help_text="The file of items has no ids.")
    add_items = serializers.BooleanField(required=False, help_text="Add the items that the project lacks.")
    replace = serializers.BooleanField(required=False, help_text="Overwrite a person's earlier answer.")


class NewImportSerializer(ImportOptionsSerializer):
    holds = serializers.ChoiceField(list(KINDS))
    file = serializers.FileField()
    wait = serializers.BooleanField(
        required=False, help_text="Keep the file for a preview, and start it later."
    )


class NewArchiveSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    institution = serializers.SlugField()
    slug = serializers.SlugField(required=False, default="", help_text="By default, the address that it had.")


class ImportSerializer(serializers.Serializer[Import]):
    id = serializers.IntegerField()
    project = serializers.CharField(source="project.slug")
    holds = serializers.CharField(source="kind")
    name = serializers.CharField()
    status = serializers.CharField(help_text="waiting, running, done or failed.")
    job = serializers.IntegerField(source="job_id", allow_null=True, help_text="The job has the progress.")
    report = serializers.JSONField(allow_null=True, help_text="Once done: `counts`, and the same in `lines`.")
    error = serializers.CharField(
        source="failure", allow_blank=True, help_text="The bad rows, one on each line."
    )
    created_at = serializers.DateTimeField()


def _rows() -> serializers.ListField:
    return serializers.ListField(child=serializers.ListField(child=serializers.CharField()))


class ImportPreviewSerializer(serializers.Serializer[Any]):
    format = serializers.CharField()
    encoding = serializers.CharField()
    columns = serializers.ListField(child=serializers.CharField())
    rows = _rows()
    read_columns = serializers.ListField(
        child=serializers.CharField(), help_text="As Aril understands the file."
    )
    read_rows = _rows()
    notes = serializers.ListField(child=serializers.CharField())
    error = serializers.CharField()


class ImportEndpoint(ProjectEndpoint):
    serializer_class = ImportSerializer
    tag = "imports"

    def record(self, id: int) -> Import:
        return get_object_or_404(uploads.imports_of(self.project, self.user), pk=id)


class Imports(ImportEndpoint):
    needs = {"GET": Can.MANAGE, "POST": Can.MANAGE}
    parser_classes = [MultiPartParser]
    ordering = "-id"

    @extend_schema(responses=ImportSerializer(many=True), operation_id="imports_list")
    def get(self, request: Request, slug: str) -> Response:
        """Finished imports, and your own unfinished ones, newest first."""
        return self.page_of(uploads.imports_of(self.project, self.user))

    @extend_schema(request=NewImportSerializer, responses={202: ImportSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Import a file in the background: all of it or nothing. Ask until `status` is `done` or `failed`."""
        data = self.valid(NewImportSerializer)
        record = uploads.receive(self.project, data.pop("holds"), data.pop("file"), by=self.user)
        if not data.pop("wait", False):
            uploads.start(record, ImportOptions(**data), by=self.user)
        return self.show(record, 202)


class OneImport(ImportEndpoint):
    needs = {"GET": Can.MANAGE, "DELETE": Can.MANAGE}

    def get(self, request: Request, slug: str, id: int) -> Response:
        """An import's state, with its report or its bad rows."""
        return self.show(self.record(id))

    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Discard an upload that is waiting or has failed. What was imported stays."""
        uploads.discard_uploads(Import.objects.filter(pk=self.record(id).pk))
        return Response(status=204)


class ImportPreview(ImportEndpoint):
    needs = {"GET": Can.MANAGE}

    @extend_schema(parameters=[ImportOptionsSerializer], responses=ImportPreviewSerializer)
    def get(self, request: Request, slug: str, id: int) -> Response:
        """The first rows of an upload, as they stand and as these options would read them."""
        options = ImportOptions(**self.valid(ImportOptionsSerializer, request.query_params))
        return Response(asdict(preview(self.record(id), options)))


class StartImport(ImportEndpoint):
    needs = {"POST": Can.MANAGE}

    @extend_schema(request=ImportOptionsSerializer, responses={202: ImportSerializer})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Start an upload that is waiting, or try a failed one again with other options."""
        record = self.record(id)
        uploads.start(record, ImportOptions(**self.valid(ImportOptionsSerializer)), by=self.user)
        return self.show(record, 202)


class ArchiveSerializer(serializers.Serializer[Job]):
    id = serializers.IntegerField()
    project = serializers.CharField(source="params.slug", help_text="Its address, once it is done.")
    status = serializers.CharField(help_text="queued, running, done or failed.")
    error = serializers.CharField(allow_blank=True)


class Archives(Endpoint):
    needs = {"POST": Audience.SIGNED_IN}
    serializer_class = ArchiveSerializer
    parser_classes = [MultiPartParser]
    refusals = REFUSALS
    tag = "imports"

    @extend_schema(request=NewArchiveSerializer, responses={202: ArchiveSerializer})
    def post(self, request: Request) -> Response:
        """Make a project from another site's archive, in the background: all of it or nothing."""
        self.require_scope(Can.MANAGE)
        data = self.valid(NewArchiveSerializer)
        institution = get_object_or_404(starts_projects_in(self.user), slug=data["institution"])
        return self.show(
            uploads.receive_archive(data["file"], institution=institution, slug=data["slug"], by=self.user),
            202,
        )


class OneArchive(Endpoint):
    needs = {"GET": Audience.SIGNED_IN}
    serializer_class = ArchiveSerializer
    tag = "imports"

    def get(self, request: Request, id: int) -> Response:
        """An archive that you sent. Ask until `status` is `done` or `failed`."""
        return self.show(get_object_or_404(uploads.arrivals_of(self.user), pk=id))
