"""Gathering a report from a fresh fit, with every comparison run again on the same answers."""

from typing import Any

from django.utils import timezone

from aggregation.reading import fresh_fit
from aggregation.sheet import read_sheet
from aggregation.wording import counted
from analysis.models import Analysis
from analysis.report import design, findings, methods, people
from analysis.report.reruns import reruns_of


def run_report(analysis: Analysis) -> dict[str, Any]:
    project = analysis.project
    fit = fresh_fit(project, by=analysis.requested_by) if project.answers.usable().exists() else None
    results = list(fit.results.defer("sensitive")) if fit else []
    sheet = read_sheet(project)
    tests, withheld = reruns_of(sheet, groups=analysis.uses_groups)
    tally = people.Tally.of(sheet)
    paragraph, references = methods.methods(project, tally, results, tests)
    sections = {
        "Design": design.design(project),
        "Sample": people.sample(project, tally),
        "Quality control and exclusions": people.quality(project, tally),
        "Agreement": findings.agreement(results),
        "Method and settings": findings.settings(fit, results),
        "Group findings": findings.groups(results),
        "Comparisons": findings.comparisons(tests, withheld),
        "Scale diagnostics": findings.scales(sheet),
        "Methods paragraph": paragraph,
        "References": references,
    }
    now = timezone.now()
    subtitle = f"Written on {now.day} {now:%B %Y} at {now:%H:%M} UTC, from {counted(len(sheet), 'answer')}."
    report = {
        "title": project.name,
        "subtitle": subtitle
        + " This is a simulated study: no person gave these answers." * project.simulated,
        "sections": [{"title": title, "blocks": blocks} for title, blocks in sections.items() if blocks],
    }
    return {"result": report, "answers": len(sheet)}
