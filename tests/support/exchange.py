"""Studies and readers for the tests of imports and exports."""

import csv
import io
import zipfile

from surveys.backgrounds import read_backgrounds


def question(kind, name, **keys):
    return {"annotation_type": kind, "name": name, "description": name.title(), **keys}


EVERY_TYPE = [
    question("radio", "tone", labels=["kind", "rude", "-1", "NA"], has_free_response=True),
    question("multiselect", "topics", labels=["pets", "food", "a.b"]),
    question("select", "lang", labels=["en", "fr"]),
    question("likert", "fluent", size=5),
    question("slider", "sure", min_value=-100, max_value=100),
    question("number", "count"),
    question("text", "why"),
    question("multirate", "grid", options=["r1", "r2"], labels=["bad", "good"]),
    question("soft_label", "soft", labels=["x", "y"]),
    question("rubric_eval", "rub", criteria=[{"name": "c1"}, {"name": "c2"}]),
    question("ranking", "rank", labels=["p", "q", "r"]),
    question("pairwise", "pair", items_key="two", labels=["Left", "Right"]),
    question("bws", "best", items_key="two", tuple_size=2),
    question("span", "ner", labels=["PET"]),
]
ITEMS = [
    {"id": "007", "text": "The cat sat.", "two": ["a", "b"]},
    {"id": "NA", "text": "The  <b>dog</b> ran.\nA cat too.", "two": ["a", "b"]},
]
SURVEY = {
    "order": ["prestudy", "annotation"],
    "prestudy": {
        "annotation_schemes": [
            question("radio", "age", labels=["18-29", "30+"]),
            question("multiselect", "langs", labels=["en", "fr"]),
        ]
    },
}


def answers_in(project):
    rows = project.answers.values_list("item__external_id", "enrolment__external_id", "values")
    return {(item, annotator): values for item, annotator, values in rows}


def backgrounds_in(project):
    stored = read_backgrounds(project)
    people = project.enrolments.values_list("external_id", "respondent_id")
    return {name: stored[respondent] for name, respondent in people if respondent in stored}


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in files.items():
            package.writestr(name, data)
    return content.getvalue()
