from dataclasses import dataclass
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.db.models import Count, Q, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from aggregation import adjudication, refits
from aggregation.counting import expected_finish
from aggregation.models import Result, Tracker
from aggregation.pages import figures
from aggregation.pages.showing import item_table
from aggregation.reading import current_results
from aggregation.wording import counted
from jobs.models import Job
from projects.access import Can, StaffRequest, project_view
from projects.charts import Chart
from projects.definition.fitting import least_answers
from projects.models import Project

MOST_QUESTIONS = 4
MOST_ITEMS = 6


@dataclass(frozen=True)
class Note:
    text: str
    url: str
    action: str


def freshness(project: Project, tracker: Tracker) -> dict[str, Any]:
    """The context for `aggregation/freshness.html`."""
    totals = project.enrolments.aggregate(
        saved=Sum("saves", default=0),
        answers=Sum("answered", default=0),
        people=Count("pk", filter=Q(answered__gt=0)),
        working=Count("pk", filter=Q(held_until__gt=timezone.now())),
    )
    job = project.jobs.filter(kind=refits.FIT).order_by("-pk").only("status", "error", "project").first()
    return totals | {
        "project": project,
        "fit": tracker.fit,
        "new_answers": max(0, totals["saved"] - tracker.fitted_saves),
        "fitting": job is not None and not job.finished,
        "failure": job.error if job and job.status == Job.Status.FAILED else "",
        "mace": project.study.mace,
        "least": least_answers(project.study),
        "stamp": f"{tracker.fit_id}-{tracker.counted_at and tracker.counted_at.timestamp()}-{project.status}",
    }


def link(route: str, project: Project, **query: str) -> str:
    return reverse(f"aggregation:{route}", args=[project.slug]) + (f"?{urlencode(query)}" if query else "")


def notes_on(request: StaffRequest, results: list[Result], progress: dict[str, Any]) -> list[Note]:
    project, notes = request.project, []
    if reported := progress.get("reported_items"):
        notes.append(
            Note(f"Annotators reported {counted(reported, 'item')}.", link("reports", project), "See why")
        )
    for result in results[:MOST_QUESTIONS]:
        on = f" on {result.key}" if len(results) > 1 else ""
        if divided := result.summary["statuses"]["divided"]:
            text = f"Groups read {counted(divided, 'item')} differently{on}."
            notes.append(Note(text, link("groups", project, measure=result.key), "See how"))
        decidable = result.kind in adjudication.DECIDABLE and result.nature != "subjective"
        if (
            decidable
            and Can.MODERATE in request.permissions
            and (left := adjudication.left_in(project, result))
        ):
            text = f"{counted(left, 'item is', 'items are')} uncertain{on}."
            notes.append(Note(text, link("adjudicate", project, measure=result.key), "Adjudicate"))
        if not result.summary.get("converged", True):
            text = f"The fit{on} stopped before it converged. Raise mace.num_iters."
            notes.append(Note(text, link("fits", project), "See the fit"))
    return notes


def question_cards(project: Project, results: list[Result]) -> list[dict[str, Any]]:
    cards = []
    for name, same in groupby(results, key=lambda result: result.question):
        first, *_ = measures = list(same)
        question = project.study.form.by_name.get(name)
        title = question.title if question else name
        chart: Chart | None
        if "ranking" in first.summary:
            more = first.summary["ranking"]["count"] > MOST_ITEMS
            chart = figures.scores_chart(
                first, most=MOST_ITEMS, title=title + more * f" (the top {MOST_ITEMS})"
            )
        else:
            chart = figures.rows_chart(measures[: figures.MOST_SHARES], title) or figures.shares_chart(
                first, title
            )
        cards.append(
            {
                "result": first,
                "title": title,
                "chart": chart,
                "url": link("question", project, measure=first.key),
            }
        )
        if len(cards) == MOST_QUESTIONS:
            break
    return cards


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Can.VIEW, post=Can.MODERATE)
def overview(request: StaffRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        refits.request_fit(project, by=request.user)
        messages.success(request, "A new fit is on its way.")
        return redirect(request.path)
    tracker = refits.tracker_of(project)
    context = freshness(project, tracker)
    if request.GET.get("seen") == context["stamp"]:
        return render(request, "aggregation/freshness.html", context)
    results = list(current_results(project))
    fitted = [result for result in results if result.method]
    progress = tracker.progress
    context |= {
        "progress": progress,
        "finish": expected_finish(progress) if project.status == Project.Status.OPEN else None,
        "progress_chart": figures.progress_chart(progress),
        "waiting": [result for result in results if result.waiting and result.kind != "text"],
        "notes": notes_on(request, fitted, progress),
        "cards": question_cards(project, fitted),
    }
    if fitted:
        rows = fitted[0].items.order_by("rank").select_related("item")[:MOST_ITEMS]
        context |= item_table(request, fitted[0], rows, "overview")
    response = render(request, "aggregation/overview.html", context)
    if "seen" in request.GET:
        response["HX-Retarget"] = response["HX-Reselect"] = "#live"
    return response
