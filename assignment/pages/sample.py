"""The staff's page on who took part."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from assignment.sample import Fill, departures, fills, steps
from projects import charts
from projects.access import Can, StaffRequest, project_view
from projects.models import Project
from surveys.access import use_answers
from surveys.pages.shared import chart_of
from surveys.totals import Sample


def bar_of(fill: Fill, *, exact: bool) -> charts.Bar:
    label = " or ".join(fill.answers)
    if fill.taken is None:
        return charts.Bar(label, None, fill.limit, note=f"hidden, of {fill.limit:,}")
    absent = f", {fill.absent:,} absent" if fill.absent else ""
    note = f"{'' if exact else 'about '}{fill.taken:,} of {fill.limit:,}{absent}"
    return charts.Bar(label, fill.taken, fill.limit, note=note, highlight=exact and fill.taken >= fill.limit)


@project_view(Can.VIEW)
@require_safe
def sample(request: StaffRequest, project: Project) -> HttpResponse:
    if exact := "exact" in request.GET:
        use_answers(project, by=request.user, what="exact totals", permissions=request.permissions)
    people, study = Sample(project, exact=exact), project.study
    bars: dict[str, list[charts.Bar]] = {}
    for fill in fills(project, people):
        question = study.survey_question(fill.question)
        bars.setdefault(question.title if question else fill.question, []).append(bar_of(fill, exact=exact))
    reached = steps(project)
    context = {
        "project": project,
        "exact": exact,
        "arrived": reached[0].people,
        "steps": charts.bars(
            "How far people got",
            [charts.Bar(step.name, step.people) for step in reached],
            value_label="People",
            spec=",",
        ),
        "departures": departures(project, exact=exact),
        "quotas": [
            charts.bars(title, rows, value_label="Places taken", spec=",") for title, rows in bars.items()
        ],
        "cards": [{"totals": totals, "chart": chart_of(totals)} for totals in people.questions()],
    }
    return render(request, "assignment/sample.html", context)


urlpatterns = [path("projects/<slug:slug>/survey/", sample, name="sample")]
