"""How large a study must be. Items buy power; overlap buys reliable labels."""

from crowdstats.power.advice import Advice, advise
from crowdstats.power.budget import Budget, Costs, budget, reliability
from crowdstats.power.design import Crowd, Design, Forecast
from crowdstats.power.exact import Accuracy, Preference
from crowdstats.power.planner import Plan, Target, plan, power_curve
from crowdstats.power.proposal import Kind, Proposal
from crowdstats.power.simulated import CrowdPreference, GroupGap, RatingGap
from crowdstats.power.studies import simulated_power
from crowdstats.power.variances import PRESETS, Variances, estimate_variances

__all__ = [
    "PRESETS",
    "Accuracy",
    "Advice",
    "Budget",
    "Costs",
    "Crowd",
    "CrowdPreference",
    "Design",
    "Forecast",
    "GroupGap",
    "Kind",
    "Plan",
    "Preference",
    "Proposal",
    "RatingGap",
    "Target",
    "Variances",
    "advise",
    "budget",
    "estimate_variances",
    "plan",
    "power_curve",
    "reliability",
    "simulated_power",
]
