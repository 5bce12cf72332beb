from typing import TYPE_CHECKING, Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.api.inputs import NewPlanSerializer, ProposalSerializer
from analysis.models import Plan
from analysis.plans import apply_plan, is_applied, progress_of, record_plan
from analysis.specs import Spec
from crowdstats import StatsError
from projects.access import Can
from projects.rest import ProjectEndpoint

if TYPE_CHECKING:
    from crowdstats.power import Advice


class BudgetSerializer(s.Serializer[Any]):
    items = s.IntegerField()
    overlap = s.IntegerField()
    labels = s.IntegerField()
    annotators = s.IntegerField()
    items_per_annotator = s.IntegerField()
    hours = s.FloatField()
    cost = s.FloatField()


class PowerAdviceSerializer(s.Serializer[Any]):
    design = s.CharField()
    items = s.IntegerField(allow_null=True, help_text="Null if no number of items is enough.")
    power = s.FloatField()
    win_rate = s.FloatField(required=False, allow_null=True)
    difference = s.FloatField(required=False, allow_null=True)
    effect = s.CharField(allow_null=True, help_text="The same in words.")
    wrong_sign = s.FloatField(help_text="The share of significant results that point the wrong way.")
    exaggeration = s.FloatField(
        allow_null=True, help_text="A significant estimate over the truth, on average."
    )
    steady_items = s.IntegerField(allow_null=True, help_text="From here on, the power never falls back.")
    annotators_needed = s.IntegerField(allow_null=True, help_text="Set if it is people that are lacking.")
    alpha = s.FloatField()
    comparisons = s.IntegerField()
    method = s.ChoiceField(["exact", "simulation"])
    reliability = s.FloatField()
    budget = BudgetSerializer(allow_null=True)
    sentence = s.CharField()
    remarks = s.ListField(child=s.CharField())
    power_by_items = s.ListField(child=s.ListField(child=s.FloatField()), required=False)
    reliability_by_overlap = s.ListField(child=s.ListField(child=s.FloatField()), required=False)


class PlanSerializer(s.ModelSerializer[Plan]):
    advice = PowerAdviceSerializer(read_only=True)
    applied = s.SerializerMethodField(help_text="Whether the study's overlap and quota follow it.")

    class Meta:
        model = Plan
        exclude = ("project", "author")

    def get_applied(self, plan: Plan) -> bool:
        return is_applied(plan, plan.project.study)


class PlanProgressSerializer(s.Serializer[Any]):
    labels = s.IntegerField(help_text="Labels that count, up to the number planned.")
    labels_planned = s.IntegerField()
    annotators = s.IntegerField(help_text="People with such a label, up to the number planned.")
    annotators_planned = s.IntegerField()
    items_lacking = s.IntegerField()
    reached = s.BooleanField()


class PlanWithProgressSerializer(PlanSerializer):
    progress = PlanProgressSerializer(read_only=True)

    def to_representation(self, instance: Any) -> dict[str, Any]:
        instance.progress = progress_of(instance)
        return super().to_representation(instance)


def advice_on(values: dict[str, Any]) -> "Advice":
    from analysis.planning import proposal_from
    from crowdstats.power import advise

    return advise(proposal_from(values))


class PlanEndpoint(ProjectEndpoint):
    serializer_class: type[s.BaseSerializer[Any]] = PlanWithProgressSerializer
    refusals = (StatsError,)
    tag = "analysis"


class Power(PlanEndpoint):
    needs = {"GET": Can.VIEW}
    serializer_class = PowerAdviceSerializer

    @extend_schema(parameters=[ProposalSerializer])
    def get(self, request: Request, slug: str) -> Response:
        """The items that a study needs, or the power or smallest effect of a size. Stores nothing."""
        advice = advice_on(self.valid(ProposalSerializer, request.query_params))
        curves = {
            "power_by_items": advice.power_by_items(),
            "reliability_by_overlap": advice.reliability_by_overlap(),
        }
        return Response(advice.as_dict() | curves)


class Plans(PlanEndpoint):
    needs = {"GET": Can.VIEW, "POST": Can.MANAGE}
    serializer_class = PlanSerializer
    ordering = "-id"

    @extend_schema(responses=PlanSerializer(many=True), operation_id="plans_list")
    def get(self, request: Request, slug: str) -> Response:
        """The recorded plans, newest first."""
        return self.page_of(self.project.plans.all())

    @extend_schema(request=NewPlanSerializer, responses={201: PlanSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Record a plan. It can never be changed or deleted."""
        given = self.valid(NewPlanSerializer)
        spec = Spec.from_dict(given["comparison"]) if "comparison" in given else None
        advice, hypothesis = advice_on(given["proposal"]), given.get("hypothesis", "")
        return self.show(
            record_plan(self.project, advice, by=self.user, hypothesis=hypothesis, comparison=spec), 201
        )


class OnePlan(PlanEndpoint):
    needs = {"GET": Can.VIEW}

    def get(self, request: Request, slug: str, id: int) -> Response:
        """A plan, and the progress toward it."""
        return self.show(get_object_or_404(self.project.plans, pk=id))


class ApplyPlan(PlanEndpoint):
    needs = {"POST": Can.MANAGE}

    @extend_schema(request=None)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Write the plan's overlap and quota into the study, as a new version of its definition."""
        plan = get_object_or_404(self.project.plans, pk=id)
        apply_plan(plan, by=self.user)
        return self.show(plan)
