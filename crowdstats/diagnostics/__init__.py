"""How a rating scale was used, and which change of design would help."""

from crowdstats.diagnostics.answers import Answers, Scale
from crowdstats.diagnostics.binning import binning
from crowdstats.diagnostics.findings import CHECKS, Finding, Person
from crowdstats.diagnostics.order import anchoring, drift
from crowdstats.diagnostics.sides import position_bias
from crowdstats.diagnostics.styles import acquiescence, ceiling, central_tendency, extremes, unused_points

__all__ = [
    "CHECKS",
    "Answers",
    "Finding",
    "Person",
    "Scale",
    "acquiescence",
    "binning",
    "diagnose",
    "position_bias",
]


def diagnose(answers: Answers) -> list[Finding]:
    """Every check that needs only one question's answers."""
    checks = [central_tendency, extremes, ceiling, unused_points] if answers.scale.points > 2 else []
    checks += [anchoring, drift]
    if answers.scale.is_slider:
        checks.append(binning)
    return [check(answers) for check in checks]
