"""The annotator's pages, drawn from a study that may not have been saved."""

from math import ceil
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from assignment.pages.instructions import guidelines_of
from projects.definition import Study
from projects.definition.items import MEDIA_TYPES
from projects.definition.records import fields_used
from projects.definition.tuples import tuple_item
from projects.media import display_of
from projects.models import Item, Project
from projects.questions import Form, ItemLike, PlainItem
from projects.questions.bws import BestWorst
from projects.questions.markup import document
from projects.questions.pairwise import Pairwise
from studio.tallies import tally_of
from surveys.consent import wording

STAND_IN = "Each of your items appears here, one at a time."


def stand_in(study: Study) -> PlainItem:
    """Something to show until items have been uploaded."""
    media = {field.key for field in study.instance_display.fields if field.type in MEDIA_TYPES}
    data: dict[str, Any] = {
        key: f"The {key.replace('_', ' ')} appears here." for key in fields_used(study) if key not in media
    }
    for question in study.questions:
        if isinstance(question, BestWorst):
            count = question.tuple_size
            return tuple_item([PlainItem(str(n), f"Item {n} appears here.") for n in range(1, count + 1)])
        if isinstance(question, Pairwise) and not question.fields:
            data[question.items_key] = ["The first appears here.", "The second appears here."]
    return PlainItem("", STAND_IN, data)


def draw_item(project: Project, study: Study, item: ItemLike, form: Form, **entered: Any) -> SafeString:
    display = display_of(project, study)
    questions = form.render(item, seed="preview", show=display.show, **entered)
    return SafeString(f'<div class="stimulus">{display.render(item)}</div>{questions}')


def item(project: Project, study: Study) -> dict[str, Any]:
    first = project.items.filter(kind=Item.Kind.DATA).order_by("pk").first()
    return {"html": draw_item(project, study, first or stand_in(study), study.form)}


def consent_text(study: Study) -> SafeString:
    return render_to_string("surveys/consent_text.html", wording(study))


def guidelines(project: Project, study: Study) -> dict[str, Any]:
    return {"name": study.name, "parts": guidelines_of(project, study)}


def survey(project: Project, study: Study) -> dict[str, Any]:
    asked = [
        (page, document(page.content), page.form.render(seed="preview")) for page in study.pages("prestudy")
    ]
    gates = [page.form.render(seed="preview") for page in study.pages("consent")]
    return {"consent": consent_text(study) if gates else "", "gates": gates, "pages": asked}


def workload(project: Project, study: Study) -> dict[str, Any]:
    rules, items = study.assignment, tally_of(project).items
    if not (items and rules.labels_per_item):
        return {"items": items}
    sample = rules.overlap_sample
    extra = round(items * sample.share) * (sample.labels - rules.labels_per_item) if sample else 0
    labels, each = items * rules.labels_per_item + extra, min(rules.items_per_annotator or items, items)
    people = max(ceil(labels / each), sample.labels if sample else rules.labels_per_item)
    return {"items": items, "labels": labels, "each": each, "people": people}


PREVIEWS = {"item": item, "guidelines": guidelines, "survey": survey, "workload": workload}
