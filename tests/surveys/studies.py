"""Studies with a survey, and a browser that answers it."""

from django.test import Client

from projects.definition import parse_study
from projects.versions import update_definition
from surveys.backgrounds import store_backgrounds
from tests.support import studies


def radio(name, *labels, **keys):
    return {"annotation_type": "radio", "name": name, "description": f"Your {name}?", "labels": labels} | keys


def page(name, *questions, kind="prestudy", **keys):
    return {"name": name, "type": kind, "annotation_schemes": questions} | keys


def when(question, value):
    return {"show_when": [{"schema": question, "operator": "equals", "value": value}]}


AGREE = radio("consent", "I agree", "I do not agree", label_requirement={"required_label": "I agree"})
CONSENT = page("consent", AGREE, kind="consent")
LANGUAGE = radio("language", "Arabic", "Hindi", "Welsh")
PHASES = [CONSENT, page("about", LANGUAGE)]


class Person:
    def __init__(self, project, name=None):
        self.project, self.client, self.name = project, Client(), name
        link = project.join_links.first().get_absolute_url()
        self.reply = self.client.get(link, {"PROLIFIC_PID": name} if name else {}, follow=True)

    @property
    def at(self):
        return self.reply.resolver_match.url_name

    @property
    def text(self):
        return self.reply.content.decode()

    def post(self, **fields):
        self.reply = self.client.post(self.reply.request["PATH_INFO"], fields, follow=True)
        return self

    def answer(self, **answers):
        return self.post(**{f"q.{name}": value for name, value in answers.items()})

    def agree(self):
        return self.answer(consent="I agree")

    def go(self, to=""):
        self.reply = self.client.get(f"/study/{self.project.slug}/{to}", follow=True)
        return self


def with_backgrounds(project, backgrounds):
    people = [studies.enrol(project) for _ in backgrounds]
    store_backgrounds(project, {who.respondent_id: own for who, own in zip(people, backgrounds, strict=True)})
    return people


def redefine(project, **keys):
    study = parse_study(project.study.model_dump(mode="json") | keys).study
    update_definition(project, study, by=None, expected_version=project.version)
