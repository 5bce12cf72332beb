"""Changing the survey's part of a study. Each change is a new version of the one definition."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from accounts.errors import Refusal
from accounts.models import User
from projects.definition import Study, StudyFileError, parse_study
from projects.definition.library import OWN_WORDS, library
from projects.models import Project
from projects.versions import update_definition

Data = dict[str, Any]


class Edit:
    """A copy of the study's keys, to change and then save. Raises Refusal."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.data: Data = project.study.model_dump(mode="json")
        self.survey: Data = self.data["survey"]
        self.phases: list[Data] = self.data["phases"]

    def study(self) -> Study:
        try:
            return parse_study(self.data).study
        except StudyFileError as error:
            raise Refusal(*(problem.message for problem in error.problems)) from None

    def save(self, *, by: User | None, version: int | None) -> None:
        update_definition(self.project, self.study(), by=by, expected_version=version)

    def put_grouping(self, grouping: Mapping[str, Any]) -> None:
        groups = {each["name"]: each for each in self.survey["groups"]}
        self.survey["groups"] = list((groups | {grouping["name"]: grouping}).values())

    def drop_grouping(self, name: str) -> None:
        if any(name in each["cross"] for each in self.survey["groups"]):
            raise Refusal(f"Another grouping crosses {name!r}. Remove that one first.")
        self.survey["groups"] = [each for each in self.survey["groups"] if each["name"] != name]
        self.data["nutmeg"]["group_by"] = [each for each in self.data["nutmeg"]["group_by"] if each != name]

    def fit_by(self, name: str) -> None:
        self.data["nutmeg"]["group_by"] = [name]

    def add_from_library(self, names: Iterable[str]) -> None:
        """They go on the last pre-study page, or on a new one."""
        asked = self.project.study.part_of
        questions = [
            question for name in names if name not in asked for question in library()[name].questions
        ]
        if pages := [page for page in self.phases if page["type"] == "prestudy"]:
            pages[-1]["annotation_schemes"] += questions
        elif questions:
            self.add_pages([{"name": "about_you", "type": "prestudy", "annotation_schemes": questions}])

    def drop_question(self, name: str) -> None:
        for page in [page for page in self.phases if page["type"] in ("prestudy", "poststudy")]:
            kept = [q for q in page["annotation_schemes"] if q["name"] not in (name, name + OWN_WORDS)]
            if page["annotation_schemes"] and not kept and not page["content"]:
                self.phases.remove(page)
            page["annotation_schemes"] = kept

    def add_pages(self, pages: Sequence[Data]) -> None:
        for page in pages:
            taken = {each["name"] for each in self.phases}
            names = (page["name"], *(f"{page['name']}_{n}" for n in range(2, len(taken) + 2)))
            self.phases.append(page | {"name": next(name for name in names if name not in taken)})
        # Conditions may read only earlier pages. Within a place the order stays.
        places = {"consent": 0, "poststudy": 2}
        self.phases.sort(key=lambda page: places.get(page["type"], 1))

    def use_consent_template(self, parts: Mapping[str, str]) -> None:
        pages = [page for page in self.phases if page["type"] == "consent"]
        if pages:
            next((page for page in pages if page["template"]), pages[0])["template"] = dict(parts)
        else:
            self.add_pages([{"name": "consent", "type": "consent", "template": dict(parts)}])
