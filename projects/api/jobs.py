from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from jobs.models import Job
from projects.access import Can
from projects.rest import ProjectEndpoint
from projects.work import may_read, retry_job, title_of


class JobSerializer(serializers.ModelSerializer[Job]):
    title = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = read_only_fields = (
            "id",
            "kind",
            "title",
            "status",
            "done",
            "total",
            "note",
            "result",
            "error",
            "created_at",
            "finished_at",
        )

    def get_title(self, job: Job) -> str:
        return title_of(job)

    def to_representation(self, instance: Job) -> dict[str, Any]:
        shown = super().to_representation(instance)
        if (view := self.context.get("view")) and not may_read(instance, view.user, view.permissions):
            shown |= {"result": None, "error": ""}
        return shown


class JobEndpoint(ProjectEndpoint):
    serializer_class = JobSerializer
    tag = "jobs"


class Jobs(JobEndpoint):
    needs = {"GET": Can.VIEW}
    ordering = "-id"

    @extend_schema(responses=JobSerializer(many=True), operation_id="jobs_list")
    def get(self, request: Request, slug: str) -> Response:
        """The project's background work, newest first."""
        return self.page_of(self.project.jobs.all())


class OneJob(JobEndpoint):
    needs = {"GET": Can.VIEW}

    def get(self, request: Request, slug: str, id: int) -> Response:
        """A job's progress. Ask until `status` is `done` or `failed`."""
        return self.show(get_object_or_404(self.project.jobs, pk=id))


class Retry(JobEndpoint):
    needs = {"POST": Can.MANAGE}

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Run a failed job again, as a new one."""
        job = get_object_or_404(self.project.jobs, pk=id)
        return self.show(retry_job(job, by=self.user, permissions=self.permissions), 202)
