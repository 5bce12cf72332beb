"""A study with a majority and a minority, for group-balanced assignment."""

from surveys.models import Respondent
from tests.support.studies import enrol, label

SURVEY = [
    {
        "type": "prestudy",
        "annotation_schemes": [
            {"annotation_type": "radio", "name": "side", "description": "Side?", "labels": ["many", "few"]}
        ],
    }
]


def grouped_study(make_project, items, quota, **rules):
    rules = {"labels_per_item": 5, "items_per_annotator": quota} | rules
    return make_project(items, assignment=rules, phases=SURVEY, nutmeg={"group_by": ["side"]})


def work_in_turn(project, sides, at_once=4):
    """People arrive in this order, a few at a time. Returns the share of items with a minority label."""
    waiting, working = list(sides), []
    while waiting or working:
        while waiting and len(working) < at_once:
            working.append(enrol(project, f"p{len(waiting)}"))
            Respondent.objects.filter(pk=working[-1].respondent_id).update(group=waiting.pop(0))
        working = [person for person in working if label(person, most=1)]
    by_minority = project.answers.filter(enrolment__respondent__group="few")
    return by_minority.values("item").distinct().count() / project.items.count()
