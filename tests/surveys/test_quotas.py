from datetime import timedelta

import pytest
from django.utils import timezone

from assignment.status import set_status
from projects.definition import StudyFileError, parse_study
from surveys.groups import groups_by
from surveys.models import Place
from surveys.reading import read_backgrounds
from tests.support.studies import DEFAULTS, label
from tests.surveys.studies import CONSENT, LANGUAGE, PHASES, Person, page, radio, redefine

pytestmark = pytest.mark.django_db
ONE_HINDI = {"quotas": [{"question": "language", "answer": "Hindi", "limit": 1}]}


def arrives(project, language, **more):
    return Person(project).agree().answer(language=language, **more)


def away(project, **time):
    project.enrolments.update(last_seen_at=timezone.now() - timedelta(**time))


@pytest.mark.parametrize(
    ("said", "at"), [("Hindi", "annotation"), ("Welsh", "stopped"), ("Prefer not to say", "stopped")]
)
def test_screening(make_project, said, at):
    rule = {"question": "language", "operator": "not_equals", "value": "Welsh"}
    project = make_project(phases=PHASES, survey={"screening": [rule]}, exit_codes={"screened_out": "OUT1"})
    person = Person(project).agree()
    assert person.answer().reply.status_code == 422
    assert person.answer(language=said).at == at
    assert ("OUT1" in person.text, bool(read_backgrounds(project))) == (at == "stopped", at != "stopped")
    assert person.go("about-you/").at == at


def test_a_quota_turns_away_only_its_own(make_project):
    project = make_project(phases=PHASES, survey=ONE_HINDI)
    places = [arrives(project, said).at for said in ("Hindi", "Hindi", "Welsh", "Welsh", "Prefer not to say")]
    assert places == ["annotation", "stopped", "annotation", "annotation", "annotation"]


def test_someone_takes_all_their_places_or_none(make_project):
    quotas = [{"question": "language", "limit": 1}, {"question": "hand", "limit": 1}]
    phases = [CONSENT, page("about", LANGUAGE, radio("hand", "Left", "Right"))]
    project = make_project(phases=phases, survey={"quotas": quotas})
    tries = [("Hindi", "Left"), ("Welsh", "Left"), ("Welsh", "Right")]
    assert [arrives(project, said, hand=hand).at for said, hand in tries] == [
        "annotation",
        "stopped",
        "annotation",
    ]


def test_a_quota_on_a_grouping(make_project):
    groups = [{"name": "asian", "question": "language", "merge": {"Yes": ["Arabic", "Hindi"]}}]
    quotas = [{"question": "asian", "answer": "Yes", "limit": 1}]
    project = make_project(phases=PHASES, survey={"groups": groups, "quotas": quotas})
    assert [arrives(project, said).at for said in ("Hindi", "Arabic")] == ["annotation", "stopped"]


def test_a_dropout_loses_the_place_only_when_someone_needs_it(make_project):
    project = make_project(phases=PHASES, survey=ONE_HINDI)
    first = arrives(project, "Hindi")
    away(project, hours=2)
    assert first.go("items/").at == "annotation"
    away(project, hours=2)
    assert arrives(project, "Hindi").at == "annotation"
    assert Place.objects.count() == 1
    assert first.go("items/").at == "stopped"


def test_someone_at_work_keeps_the_place_for_days_and_resumes_if_there_is_room(make_project):
    project = make_project(phases=PHASES, survey=ONE_HINDI)
    first = arrives(project, "Hindi")
    label(project.enrolments.get(), most=1)
    away(project, days=2)
    assert arrives(project, "Hindi").at == "stopped"
    away(project, days=4)
    assert arrives(project, "Hindi").at == "annotation"
    set_status(project.enrolments.latest("pk"), "removed")
    assert (first.go("items/").at, Place.objects.count()) == ("annotation", 1)


def test_a_finished_person_keeps_the_place(make_project):
    project = make_project(items=1, phases=PHASES, survey=ONE_HINDI)
    first = arrives(project, "Hindi")
    label(project.enrolments.get())
    assert first.go("items/").at == "done"
    away(project, days=100)
    assert arrives(project, "Hindi").at == "stopped"


def test_a_new_quota_counts_those_already_in(make_project):
    project = make_project(phases=PHASES)
    arrives(project, "Hindi")
    redefine(project, survey=ONE_HINDI)
    assert arrives(project, "Hindi").at == "stopped"


@pytest.mark.parametrize(
    ("survey", "message"),
    [
        ({"quotas": [{"question": "age", "limit": 1}]}, "Choose from: language"),
        ({"quotas": [{"question": "language", "answer": "Urdu", "limit": 1}]}, "never be 'Urdu'"),
        ({"screening": [{"question": "language", "value": "Urdu"}]}, "never be 'Urdu'"),
        ({"groups": [{"name": "g", "question": "languag"}]}, "Did you mean"),
        (
            {"groups": [{"name": "g", "question": "language", "merge": {"A": "Hindi", "B": "Hindi"}}]},
            "two groups",
        ),
        ({"groups": [{"name": "g", "cross": ["g", "language"]}]}, "crossed again"),
        ({"groups": [{"name": "g", "question": "age", "bands": [50, 30]}]}, "rising"),
    ],
)
def test_mistakes_name_their_remedy(survey, message):
    with pytest.raises(StudyFileError, match=message):
        parse_study(DEFAULTS | {"phases": PHASES, "survey": survey})


def test_staff_cannot_tell_whose_place_was_given_away(make_project, owner_client):
    project = make_project(phases=PHASES, survey=ONE_HINDI)
    arrives(project, "Hindi")
    arrives(project, "Welsh")
    away(project, hours=2)
    arrives(project, "Hindi")
    people = owner_client.get(f"/api/projects/{project.slug}/enrolments/").json()["results"]
    assert [person["stage"] for person in people] == ["annotation"] * 3


def test_assignment_bands_a_number_as_the_fit_does(make_project):
    age = {"annotation_type": "number", "name": "age", "description": "Age?"}
    project = make_project(phases=[page("about", age)], nutmeg={"group_by": ["age"]})
    for years in range(20, 62, 3):
        Person(project).post().answer(age=years)
    assert dict(project.respondents.values_list("pk", "group")) == groups_by(project, "age").of
