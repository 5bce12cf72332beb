"""Totals, survey answers, consent texts and reusable surveys in the REST API.

Groupings, screening and quotas are part of the study's definition, and are edited with it.
"""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from projects.access import Can
from projects.definition.library import library
from projects.rest import ProjectEndpoint
from surveys.access import use_answers
from surveys.erasing import erase_all_answers
from surveys.models import ConsentText, SavedSurvey
from surveys.saved import delete_survey, save_survey, saved_for, use_survey
from surveys.totals import Sample


class ExactSerializer(serializers.Serializer[None]):
    exact = serializers.BooleanField(default=False, help_text="Needs `see_survey_answers`, and is audited.")


class SurveyTotalsSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()
    people = serializers.IntegerField()
    counts = serializers.DictField(child=serializers.IntegerField())
    approximate = serializers.BooleanField()


class SurveySummarySerializer(serializers.Serializer[Any]):
    questions = SurveyTotalsSerializer(many=True)
    groupings = SurveyTotalsSerializer(many=True)


class ConsentTextSerializer(serializers.ModelSerializer[ConsentText]):
    class Meta:
        model = ConsentText
        fields = ("id", "version", "language", "html", "on_withdrawal", "created_at")


class SavedSurveySerializer(serializers.ModelSerializer[SavedSurvey]):
    with_consent = serializers.BooleanField(default=False, write_only=True)

    class Meta:
        model = SavedSurvey
        fields = ("id", "name", "with_consent", "pages", "created_at")
        read_only_fields = ("pages",)


class SurveyLibrarySerializer(serializers.Serializer[Any]):
    questions = serializers.DictField(child=serializers.ListField(child=serializers.JSONField()))


class EraseAnswersSerializer(serializers.Serializer[None]):
    confirm = serializers.CharField(help_text="The project's slug.")


class SurveyEndpoint(ProjectEndpoint):
    tag = "surveys"

    def sample(self) -> Sample:
        if exact := self.valid(ExactSerializer, self.request.query_params)["exact"]:
            use_answers(self.project, by=self.user, what="exact totals", permissions=self.permissions)
        return Sample(self.project, exact=exact)


class SurveyTotals(SurveyEndpoint):
    needs = {"GET": Can.VIEW}
    serializer_class = SurveySummarySerializer

    @extend_schema(parameters=[ExactSerializer])
    def get(self, request: Request, slug: str) -> Response:
        """How many people gave each answer, and are in each group. Small groups are pooled or left out."""
        sample = self.sample()
        groupings = [sample.totals(name) for name in sample.study.survey.groupings]
        return self.show({"questions": sample.questions(), "groupings": groupings})


class EraseAnswers(SurveyEndpoint):
    needs = {"POST": Can.ADMINISTER}
    serializer_class = EraseAnswersSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Erase everyone's survey answers, and what was made from them. Labels stay."""
        if self.valid(EraseAnswersSerializer)["confirm"] != self.project.slug:
            raise serializers.ValidationError({"confirm": "Send the project's slug to confirm."})
        erase_all_answers(self.project, by=self.user)
        return Response(status=204)


class ConsentTexts(SurveyEndpoint):
    needs = {"GET": Can.MANAGE}
    serializer_class = ConsentTextSerializer

    @extend_schema(responses=ConsentTextSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every consent text that someone agreed to, word for word."""
        return self.page_of(self.project.consent_texts.all())


class Library(SurveyEndpoint):
    needs = {"GET": Can.MANAGE}
    serializer_class = SurveyLibrarySerializer

    def get(self, request: Request, slug: str) -> Response:
        """The ready-made questions. A page of the definition takes their names under `library`."""
        return self.show({"questions": {name: entry.questions for name, entry in library().items()}})


class SavedSurveys(SurveyEndpoint):
    needs = {"GET": Can.MANAGE, "POST": Can.MANAGE}
    serializer_class = SavedSurveySerializer

    @extend_schema(responses=SavedSurveySerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The surveys that this project's institution keeps for reuse."""
        return self.page_of(saved_for(self.project))

    @extend_schema(responses={201: SavedSurveySerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Keep this project's survey pages for the institution's other studies."""
        return self.show(save_survey(self.project, **self.valid(SavedSurveySerializer), by=self.user), 201)


class OneSavedSurvey(SurveyEndpoint):
    needs = {"DELETE": Can.MANAGE}
    serializer_class = SavedSurveySerializer

    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Delete a saved survey. Studies that used it keep their copies."""
        delete_survey(self.project, get_object_or_404(saved_for(self.project), pk=id), by=self.user)
        return Response(status=204)


class UseSavedSurvey(SurveyEndpoint):
    needs = {"POST": Can.MANAGE}

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Add a saved survey's pages to this study."""
        saved = get_object_or_404(saved_for(self.project), pk=id)
        use_survey(self.project, saved, by=self.user, version=self.project.version)
        return Response(status=204)


urlpatterns = [
    path("projects/<slug:slug>/survey/totals/", SurveyTotals.as_view(), name="survey-totals"),
    path("projects/<slug:slug>/survey/erase/", EraseAnswers.as_view(), name="survey-erase"),
    path("projects/<slug:slug>/survey/consent-texts/", ConsentTexts.as_view(), name="consent-texts"),
    path("projects/<slug:slug>/survey/library/", Library.as_view(), name="survey-library"),
    path("projects/<slug:slug>/survey/saved/", SavedSurveys.as_view(), name="saved-surveys"),
    path("projects/<slug:slug>/survey/saved/<int:id>/", OneSavedSurvey.as_view(), name="saved-survey"),
    path(
        "projects/<slug:slug>/survey/saved/<int:id>/use/", UseSavedSurvey.as_view(), name="use-saved-survey"
    ),
]
