from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from analysis import runs
from analysis.api.inputs import AnalysisFilterSerializer, ComparisonSpecSerializer, NewPilotSerializer
from analysis.models import Analysis
from analysis.report.files import as_file
from analysis.specs import Spec
from crowdstats import StatsError
from projects.access import Can, project_for
from projects.rest import ProjectEndpoint


class AnalysisSerializer(s.ModelSerializer[Analysis]):
    status = s.ChoiceField(["running", "done", "failed"], read_only=True)
    error = s.CharField(read_only=True)

    class Meta:
        model = Analysis
        exclude: tuple[str, ...] = ("project", "requested_by", "refusal", "result")


class AnalysisResultSerializer(AnalysisSerializer):
    result = s.JSONField(
        allow_null=True,
        read_only=True,
        help_text="By kind: `comparisons` as `aril compare --json` gives them, "
        "`findings` as `aril diagnose --json` "
        "does, a pilot's `estimates` with the planner's inputs, "
        "or a report's `sections`.",
    )

    class Meta(AnalysisSerializer.Meta):
        exclude = ("project", "requested_by", "refusal")


class AnalysisEndpoint(ProjectEndpoint):
    needs = {"POST": Can.EXPORT}
    serializer_class: type[s.BaseSerializer[Any]] = AnalysisSerializer
    refusals = (StatsError,)
    tag = "analysis"

    def opened(self, id: int, **filters: Any) -> Analysis:
        analysis = get_object_or_404(runs.visible(self.project, self.permissions), pk=id, **filters)
        return runs.opened(analysis, by=self.user, permissions=self.permissions)


class Comparisons(AnalysisEndpoint):
    @extend_schema(request=ComparisonSpecSerializer, responses={202: AnalysisSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start a comparison. One between groups needs `see_survey_answers`, to start and to read."""
        spec = Spec.from_dict(self.valid(ComparisonSpecSerializer))
        return self.show(
            runs.start_comparison(self.project, spec, by=self.user, permissions=self.permissions), 202
        )


class Diagnostics(AnalysisEndpoint):
    @extend_schema(request=None, responses={202: AnalysisSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start the scale diagnostics. They replace the last ones."""
        return self.show(runs.start_diagnostics(self.project, by=self.user), 202)


class Pilots(AnalysisEndpoint):
    @extend_schema(request=NewPilotSerializer, responses={202: AnalysisSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start estimating the planner's variances from a project that you may view."""
        given = self.valid(NewPilotSerializer)
        pilot, _ = project_for(
            self.user, given.pop("pilot"), only=self.token.project_id if self.token else None
        )
        return self.show(runs.start_pilot(self.project, pilot, by=self.user, **given), 202)


class Reports(AnalysisEndpoint):
    @extend_schema(request=None, responses={202: AnalysisSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start writing the study report."""
        return self.show(runs.start_report(self.project, by=self.user, permissions=self.permissions), 202)


class HtmlReport(AnalysisEndpoint):
    needs = {"GET": Can.EXPORT}

    @extend_schema(responses={(200, "text/html"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str, id: int) -> HttpResponse:
        """A finished report as one self-contained HTML file."""
        return as_file(self.opened(id, kind=Analysis.Kind.REPORT, result__isnull=False), "html", by=self.user)


class MarkdownReport(AnalysisEndpoint):
    needs = {"GET": Can.EXPORT}

    @extend_schema(responses={(200, "text/markdown"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str, id: int) -> HttpResponse:
        """A finished report as Markdown."""
        return as_file(
            self.opened(id, kind=Analysis.Kind.REPORT, result__isnull=False), "markdown", by=self.user
        )


class Analyses(AnalysisEndpoint):
    needs = {"GET": Can.VIEW}
    ordering = "-id"

    @extend_schema(
        parameters=[AnalysisFilterSerializer],
        responses=AnalysisSerializer(many=True),
        operation_id="analyses_list",
    )
    def get(self, request: Request, slug: str) -> Response:
        """Comparisons, diagnostics, pilot estimates and reports, newest first and without their results."""
        filters = self.valid(AnalysisFilterSerializer, request.query_params)
        return self.page_of(runs.visible(self.project, self.permissions, **filters).defer("result"))


class OneAnalysis(AnalysisEndpoint):
    needs = {"GET": Can.VIEW}
    serializer_class = AnalysisResultSerializer

    def get(self, request: Request, slug: str, id: int) -> Response:
        """An analysis and its result. Ask until `status` is `done` or `failed`."""
        return self.show(self.opened(id))
