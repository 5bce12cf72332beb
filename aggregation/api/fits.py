from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.counting import expected_finish
from aggregation.models import Fit
from aggregation.natures import NATURES, set_nature
from aggregation.refits import is_stale, request_fit, tracker_of
from projects.access import Can
from projects.api.jobs import JobSerializer
from projects.definition.fitting import nature_of
from projects.rest import ProjectEndpoint


class FitSerializer(serializers.ModelSerializer[Fit]):
    class Meta:
        model = Fit
        fields = read_only_fields = (
            "id",
            "started_at",
            "finished_at",
            "version",
            "seed",
            "settings",
            "warm",
            "answers",
            "annotators",
            "outline",
        )


class StudyProgressSerializer(serializers.Serializer[object]):
    counted_at = serializers.DateTimeField(allow_null=True)
    answers = serializers.IntegerField(default=0)
    items = serializers.IntegerField(default=0)
    complete_items = serializers.IntegerField(default=0)
    labels = serializers.IntegerField(default=0, help_text="Answers that count toward the items' targets.")
    labels_wanted = serializers.IntegerField(allow_null=True)
    expected_finish = serializers.DateTimeField(allow_null=True)
    timeline = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        default=list,
        help_text="Pairs of seconds since 1970 and the answers until then.",
    )
    fit = FitSerializer(allow_null=True)
    stale = serializers.BooleanField(help_text="Whether a new fit could give other results.")


class QuestionNatureSerializer(serializers.Serializer[object]):
    question = serializers.CharField()
    nature = serializers.ChoiceField(list(NATURES))


class Progress(ProjectEndpoint):
    needs = {"GET": Can.VIEW}
    serializer_class = StudyProgressSerializer
    tag = "results"

    def get(self, request: Request, slug: str) -> Response:
        """How far the study has come, as the worker last counted it, and its current fit."""
        tracker = tracker_of(self.project)
        now = {"fit": tracker.fit, "stale": is_stale(self.project), "counted_at": tracker.counted_at}
        finish = expected_finish(tracker.progress) if self.project.status == "open" else None
        return self.show({"items": 0} | tracker.progress | now | {"expected_finish": finish})


class Fits(ProjectEndpoint):
    needs = {"GET": Can.VIEW, "POST": Can.MODERATE}
    serializer_class = FitSerializer
    tag = "results"
    ordering = "-id"

    @extend_schema(responses=FitSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Earlier fits with their settings and seeds, newest first."""
        return self.page_of(self.project.fits.exclude(finished_at=None))

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Refit now. The results are current once the job is done."""
        return Response(JobSerializer(request_fit(self.project, by=self.user)).data, 202)


class Natures(ProjectEndpoint):
    needs = {"GET": Can.VIEW, "POST": Can.MANAGE}
    serializer_class = QuestionNatureSerializer
    pagination_class = None
    tag = "results"

    @extend_schema(responses=QuestionNatureSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Whether each question is objective, partly objective or subjective."""
        study = self.project.study
        names = dict.fromkeys(measure.question for measure in study.measures)
        return Response([{"question": name, "nature": nature_of(study, name)} for name in names])

    def post(self, request: Request, slug: str) -> Response:
        """Say what a question is. That makes a new version of the study, and a new fit."""
        data = self.valid(QuestionNatureSerializer)
        set_nature(self.project, data["question"], data["nature"], by=self.user)
        return self.show(data)
