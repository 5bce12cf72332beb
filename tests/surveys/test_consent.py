import pytest

from assignment.models import Enrolment
from surveys.models import Consent, Respondent
from surveys.reading import read_backgrounds
from tests.surveys.studies import CONSENT, PHASES, Person, page, radio, redefine

pytestmark = pytest.mark.django_db


def test_consent_then_survey_then_items(make_project):
    project = make_project(phases=PHASES, nutmeg={"group_by": ["language"]})
    person = Person(project)
    assert (person.at, Enrolment.objects.count()) == ("consent", 0)
    assert person.agree().at == "prestudy"
    assert "Prefer not to say" in person.text
    assert person.answer(language="Hindi").at == "annotation"
    consent = Consent.objects.get()
    assert (consent.text.version, consent.answers) == (1, {"consent": "I agree"})
    assert "Your consent?" in consent.text.html
    assert list(read_backgrounds(project).values()) == [{"language": "Hindi"}]
    assert Respondent.objects.get().group == "Hindi"


@pytest.mark.parametrize(
    "fields", [{"q.consent": "I do not agree"}, {"refuse": "yes", "q.consent": "I agree"}]
)
def test_refusing_stores_only_a_count(make_project, fields):
    project = make_project(phases=PHASES)
    person = Person(project).post(**fields)
    assert "Nothing about you has been stored" in person.text
    assert not Enrolment.objects.exists()
    assert not Respondent.objects.exists()
    assert project.survey_state.refused == 1
    assert person.go("items/").reply.status_code == 403


@pytest.mark.parametrize(
    "fields", [{}, {"q.consent": "maybe"}, {"agree": "yes"}, {"q.consent": "I agree", "text": "x"}]
)
def test_anything_unclear_is_not_consent(make_project, fields):
    assert Person(make_project(phases=PHASES)).post(**fields).reply.status_code == 422
    assert not Enrolment.objects.exists()


def test_a_page_with_no_gate_still_fails_closed(make_project):
    project = make_project(phases=[page("consent", radio("ok", "I agree", "I do not agree"), kind="consent")])
    assert Person(project).answer(ok="I agree").reply.status_code == 422
    assert "not to take part" in Person(project).post(**{"q.ok": "I do not agree", "agree": "yes"}).text
    assert not Enrolment.objects.exists()
    assert Person(project).post(**{"q.ok": "I agree", "agree": "yes"}).at == "annotation"


def test_every_required_box_must_be_ticked(make_project):
    boxes = radio("boxes", "Read", "Adult", annotation_type="multiselect")
    boxes["label_requirement"] = {"required_label": ["Read", "Adult"]}
    person = Person(make_project(phases=[page("consent", boxes, kind="consent")]))
    assert person.answer(boxes=["Read"]).at == "consent"
    assert person.answer(boxes=["Read", "Adult"]).at == "annotation"


def test_a_study_without_consent_has_a_welcome(project):
    person = Person(project)
    assert "Welcome" in person.text
    assert person.post().at == "annotation"


def test_a_changed_text_or_promise_asks_again(make_project):
    project = make_project(phases=[CONSENT])
    person = Person(project).agree()
    redefine(project, phases=[CONSENT], completion_code="OTHER")
    assert person.go("items/").at == "annotation"
    redefine(project, phases=[CONSENT | {"content": "We will publish the labels."}])
    assert person.go("items/").at == "consent"
    assert "nothing more will be asked" in person.answer(consent="I do not agree").text
    assert person.go("items/").agree().at == "annotation"
    redefine(project, phases=[CONSENT], survey={"on_withdrawal": "anonymise"})
    assert person.go("items/").agree().at == "annotation"
    assert list(Consent.objects.order_by("pk").values_list("text__version", flat=True)) == [1, 2, 3]


def test_the_template_covers_what_a_board_asks_for(make_project):
    given = {"purpose": "<b>Tone</b>", "retention": "Five years.", "contact": "ethics@example.org"}
    phases = [{"type": "consent", "template": given}, PHASES[1]]
    text = Person(make_project(phases=phases, survey={"erase_on": "2099-03-01"})).text
    for said in (
        "&lt;b&gt;Tone",
        "Five years.",
        "ethics@example.org",
        "Your language?",
        "1 March 2099",
        "withdraw",
    ):
        assert said in text
