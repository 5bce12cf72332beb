"""Cases and actions in the REST API."""

from django.shortcuts import get_object_or_404
from django.urls import include, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from moderation import actions
from moderation.models import Action, Case, Reply
from moderation.tasks import request_preview
from projects.access import Can
from projects.api.jobs import JobSerializer
from projects.rest import ProjectEndpoint
from surveys.access import use_answers

LARGEST_ID = 2**63 - 1


class EvidenceSerializer(serializers.Serializer[object]):
    code = serializers.CharField()
    title = serializers.CharField()
    text = serializers.CharField()
    evidence = serializers.FloatField(help_text="Log odds.")
    flags = serializers.BooleanField(help_text="Whether it is enough for a flag.")
    since = serializers.CharField(required=False, help_text="For a drop in quality: when it began.")


class CaseSerializer(serializers.ModelSerializer[Case]):
    annotator = serializers.CharField(source="enrolment.external_id")
    flagged = serializers.BooleanField()
    verdict = serializers.CharField(help_text=", ".join(Case.Verdict.values))
    state = serializers.CharField(help_text=", ".join(Case.State.values))
    reasons = EvidenceSerializer(many=True)

    class Meta:
        model = Case
        fields = ("enrolment", "annotator", "flagged", "verdict", "state", "strength", "reasons", "twin")


class CaseQuerySerializer(serializers.Serializer[object]):
    state = serializers.ChoiceField(Case.State.choices, required=False, help_text="`queued` is the queue.")
    verdict = serializers.ChoiceField(Case.Verdict.choices, required=False)


class ModerationActionSerializer(serializers.ModelSerializer[Action]):
    action = serializers.CharField(source="kind")
    evidence = EvidenceSerializer(many=True)

    class Meta:
        model = Action
        fields = (
            "id",
            "enrolment",
            "action",
            "reason",
            "message",
            "automatic",
            "created_at",
            "evidence",
            "since",
            "labels",
            "undone_at",
            "undo_reason",
        )


class ExclusionPreviewSerializer(serializers.Serializer[object]):
    enrolments = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=LARGEST_ID),
        min_length=1,
        max_length=actions.MOST_AT_ONCE,
    )
    since = serializers.DateTimeField(
        default=None, allow_null=True, help_text="Exclude only labels from then on."
    )


class NewActionSerializer(ExclusionPreviewSerializer):
    action = serializers.ChoiceField(Action.Kind.choices)
    reason = serializers.CharField(max_length=actions.LONGEST_TEXT)
    message = serializers.CharField(
        max_length=actions.LONGEST_TEXT,
        default="",
        allow_blank=True,
        help_text="Shown with a warning or a pause.",
    )
    pause = serializers.BooleanField(
        default=True, help_text="With an exclusion: also pause those still at work."
    )


class UndoSerializer(serializers.Serializer[object]):
    reason = serializers.CharField(max_length=actions.LONGEST_TEXT, default="", allow_blank=True)


class AnnotatorReplySerializer(serializers.ModelSerializer[Reply]):
    class Meta:
        model = Reply
        fields = ("id", "enrolment", "text", "created_at")


class FairnessSerializer(serializers.Serializer[object]):
    imbalance = serializers.JSONField(
        allow_null=True, help_text="The group and the counts, or null if there is none."
    )


class ModerationEndpoint(ProjectEndpoint):
    tag = "moderation"


class Cases(ModerationEndpoint):
    needs = {"GET": Can.VIEW}
    serializer_class = CaseSerializer

    @extend_schema(parameters=[CaseQuerySerializer], responses=CaseSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Each annotator's verdict, with its reasons. `strength` is what orders the queue."""
        query = self.valid(CaseQuerySerializer, request.query_params)
        return self.page_of(self.project.cases.filter(**query).select_related("enrolment"))


class Actions(ModerationEndpoint):
    needs = {"GET": Can.MODERATE}
    serializer_class = ModerationActionSerializer
    ordering = "-id"

    @extend_schema(responses=ModerationActionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """What has been done about annotators, newest first."""
        return self.page_of(self.project.actions.all())


class Act(ModerationEndpoint):
    needs = {"POST": Can.MODERATE}
    serializer_class = ModerationActionSerializer
    pagination_class = None

    @extend_schema(request=NewActionSerializer, responses={201: ModerationActionSerializer(many=True)})
    def post(self, request: Request, slug: str) -> Response:
        """Dismiss, warn, retrain, pause, remove or exclude: for all of these people, or for none."""
        data = self.valid(NewActionSerializer)
        done = actions.act(self.project, data.pop("action"), data.pop("enrolments"), by=self.user, **data)
        return Response(self.get_serializer(done, many=True).data, 201)


class Undo(ModerationEndpoint):
    needs = {"POST": Can.MODERATE}
    serializer_class = ModerationActionSerializer

    @extend_schema(request=UndoSerializer)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Undo an action. It stays on the record."""
        action, data = get_object_or_404(self.project.actions, pk=id), self.valid(UndoSerializer)
        return self.show(actions.undo(self.project, [action.pk], by=self.user, **data)[0])


class Previews(ModerationEndpoint):
    needs = {"POST": Can.MODERATE}
    serializer_class = ExclusionPreviewSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """What an exclusion would change. The job's result has the counts."""
        data = self.valid(ExclusionPreviewSerializer)
        job = request_preview(self.project, data["enrolments"], data["since"], by=self.user)
        return Response(JobSerializer(job).data, 202)


class Replies(ModerationEndpoint):
    needs = {"GET": Can.MODERATE}
    serializer_class = AnnotatorReplySerializer
    ordering = "-id"

    @extend_schema(responses=AnnotatorReplySerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """What paused annotators have written, newest first."""
        return self.page_of(Reply.objects.filter(enrolment__project=self.project))


class Fairness(ModerationEndpoint):
    needs = {"GET": Can.SEE_SURVEY_ANSWERS}
    serializer_class = FairnessSerializer

    def get(self, request: Request, slug: str) -> Response:
        """Whether flags or exclusions fall mostly on one group."""
        use_answers(self.project, by=self.user, what="fairness", permissions=self.permissions)
        review = getattr(self.project, "review", None)
        return self.show({"imbalance": review and review.sensitive.get("imbalance")})


_of_project = [
    path("cases/", Cases.as_view(), name="cases"),
    path("act/", Act.as_view(), name="act"),
    path("actions/", Actions.as_view(), name="actions"),
    path("actions/<int:id>/undo/", Undo.as_view(), name="undo"),
    path("previews/", Previews.as_view(), name="exclusion_previews"),
    path("replies/", Replies.as_view(), name="replies"),
    path("fairness/", Fairness.as_view(), name="fairness"),
]
urlpatterns = [path("projects/<slug:slug>/moderation/", include(_of_project))]
