from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from accounts.forms import showing_refusal
from aggregation.natures import NATURES, set_nature
from aggregation.pages import figures
from aggregation.pages.showing import chosen_result, has_items, item_table, sees_groups
from aggregation.reading import current_fit, current_results
from aggregation.storage import KEEP_EXACT, KEEP_LATEST
from aggregation.wording import describe_groups, describe_leaning
from projects.access import Can, StaffRequest, project_view
from projects.definition.fitting import nature_of
from projects.models import Project


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Can.VIEW, post=Can.MANAGE)
def question(request: StaffRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        with showing_refusal(request):
            set_nature(
                project, request.POST.get("question", ""), request.POST.get("nature", ""), by=request.user
            )
            messages.success(request, "Saved. The results follow with the next fit.")
        return redirect(request.get_full_path())
    # Before the first fit, the study's own measures stand in, so that a nature can be chosen from the start.
    context, measures = chosen_result(request, project), project.study.measures
    result = context["result"]
    key = result.key if result else request.GET.get("measure")
    measure = next((measure for measure in measures if measure.key == key), measures[0])
    context |= {
        "results": context["results"] or measures,
        "measure": measure,
        "natures": NATURES,
        "nature": nature_of(project.study, measure.question),
    }
    if result and result.method:
        siblings = current_results(project).filter(question=result.question)
        drawn = [figures.shares_chart(result), figures.rows_chart(list(siblings))]
        if "ranking" in result.summary:
            page = Paginator(range(result.summary["ranking"]["count"]), figures.MOST_ROWS).get_page(
                request.GET.get("page")
            )
            context |= {
                "page": page,
                "scores_chart": figures.scores_chart(result, max(page.start_index() - 1, 0)),
            }
        context["charts"] = [
            [*filter(None, drawn), figures.status_chart(result)],
            [figures.entropy_chart(result)],
        ]
    return render(request, "aggregation/question.html", context)


@require_safe
@project_view(Can.VIEW)
def groups(request: StaffRequest, project: Project) -> HttpResponse:
    context = chosen_result(request, project, lambda result: has_items(result) and result.kind != "span")
    if (result := context["result"]) and result.groups:
        places = {item: place for place, item in enumerate(result.groups["most_divisive"])}
        rows = result.items.filter(status="divided", item__in=places).select_related("item")
        context |= item_table(request, result, sorted(rows, key=lambda row: places[row.item_id]), "groups")
        sensitive = result.sensitive if sees_groups(request, "groups") else {}
        leanings = result.groups.get("leanings") or sensitive.get("leanings") or []
        context |= {
            "finding": describe_groups(result.groups),
            "attributes_chart": figures.attributes_chart(result),
            "sensitive": sensitive,
        }
        if result.groups["differ"] and leanings:
            switches = sensitive.get("switches", {})
            context["leanings"] = [
                (one["name"], describe_leaning(one, result.labels, switches.get(one["name"], ())))
                for one in leanings
            ]
            context["leaning_chart"] = figures.leaning_chart(result, leanings)
    return render(request, "aggregation/groups.html", context)


@require_safe
@project_view(Can.VIEW)
def fits(request: StaffRequest, project: Project) -> HttpResponse:
    finished = project.fits.exclude(finished_at=None).select_related("requested_by").order_by("-pk")
    context = {
        "project": project,
        "page": Paginator(finished, 10).get_page(request.GET.get("page")),
        "current": current_fit(project),
        "latest": KEEP_LATEST,
        "exact": KEEP_EXACT,
    }
    return render(request, "aggregation/fits.html", context)
