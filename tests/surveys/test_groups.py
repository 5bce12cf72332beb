import pytest
from hypothesis import given
from hypothesis import strategies as st

from assignment.withdrawal import withdraw
from projects.definition.groupings import Grouping, is_declined
from surveys.backgrounds import read_backgrounds, store_backgrounds
from surveys.groups import Groups, all_groupings, groups_by
from surveys.totals import NOT_SHOWN, Sample, pooled, safe_totals
from tests.surveys.studies import PHASES, Person, redefine, with_backgrounds

pytestmark = pytest.mark.django_db


def speakers(**counts):
    return [{"language": language} for language, n in counts.items() for _ in range(n)]


@pytest.mark.parametrize(
    ("keys", "answer", "group"),
    [
        ({"merge": {"Asian": ["hindi", "Tamil"]}}, "Hindi", "Asian"),
        ({"merge": {"Asian": ["Hindi"]}}, "Welsh", "Welsh"),
        ({"merge": {"Asian": ["Hindi"]}, "others": "Rest"}, "Welsh", "Rest"),
        ({"others": "Rest"}, "Prefer not to say", ""),
        ({"merge": {"Shy": ["Prefer not to say"]}}, "Prefer not to say", ""),
        ({"leave_out": "Welsh"}, "Welsh", ""),
        ({"bands": [30, 50]}, 29.5, "Under 30"),
        ({"bands": [30, 50]}, "30", "30 to under 50"),
        ({"bands": [30, 50]}, 50, "50 or more"),
        ({"bands": [30, 50]}, "DATA_EXPIRED", ""),
        ({}, ["Welsh", "Hindi"], "More than one"),
        ({"multiple": "combination"}, ["Welsh", "Hindi"], "Hindi + Welsh"),
        ({"multiple": "first", "merge": {"Asian": ["Hindi"]}}, ["Welsh", "Hindi"], "Asian"),
        ({"multiple": "none"}, ["Welsh", "Hindi"], ""),
        ({"multiple": "none", "merge": {"Asian": ["Hindi", "Tamil"]}}, ["Tamil", "Hindi"], "Asian"),
        ({}, None, ""),
    ],
)
def test_a_grouping(keys, answer, group):
    assert Grouping(name="g", question="q", **keys).group_for(answer) == group


def test_ways_of_not_saying():
    assert all(map(is_declined, ["Prefer not to disclose", "I'd rather not say.", "Decline to state", " "]))
    assert not any(map(is_declined, ["No", "None", "NA", "Prefer to self-describe", "Not religious"]))


def test_groups_are_redefined_without_touching_the_answers(make_project):
    project = make_project(phases=PHASES, nutmeg={"group_by": ["language"]})
    people = with_backgrounds(project, [{"language": "Hindi", "Age": "31"}, {"language": "Welsh"}])
    before = read_backgrounds(project)
    groups = [
        {"name": "ages", "question": "Age", "bands": [30]},
        {"name": "both", "cross": ["language", "ages"]},
    ]
    redefine(project, survey={"groups": groups}, nutmeg={"group_by": ["both"]})
    assert groups_by(project, "both").of == {people[0].respondent_id: "Hindi, 30 or more"}
    assert list(project.respondents.order_by("pk").values_list("group", flat=True)) == [
        "Hindi, 30 or more",
        "",
    ]
    assert list(all_groupings(project)) == ["both", "ages", "language", "Age"]
    assert read_backgrounds(project) == before


def test_an_imported_number_is_banded(project):
    with_backgrounds(project, [{"age": str(age)} for age in [*range(18, 70), 999]])
    assert list(groups_by(project, "age").sizes)[:2] == ["Under 30", "30 to under 40"]


def test_an_import_fills_gaps_and_honours_revoked_consent(make_project):
    project = make_project(phases=PHASES)
    Person(project).agree().answer(language="Welsh")
    who = project.respondents.get().pk
    assert store_backgrounds(project, {who: {"language": "Hindi", "Sex": "Male", "Age": "DATA_EXPIRED"}}) == 1
    assert read_backgrounds(project) == {who: {"language": "Welsh", "Sex": "Male"}}
    assert store_backgrounds(project, {who: {"Sex": "Male"}}) == 0
    store_backgrounds(project, {who: {"Sex": "CONSENT_REVOKED"}})
    assert read_backgrounds(project) == {who: {"language": "Welsh"}}


def test_small_groups_are_merged_or_dropped():
    def of(text):
        return Groups("g", "g", dict(enumerate(text)))

    assert of("aaaaabbbcc").merged().sizes == {"a": 5, "Smaller groups": 5}
    assert of("aaaaabbbbbc").for_fit().sizes == {"a": 5, "b": 5}
    assert of("aab").for_fit().has_small


@given(st.dictionaries(st.sampled_from("abcdef"), st.integers(1, 12)))
def test_no_subtraction_of_shown_counts_leaves_a_small_group(counts):
    shown, total = pooled(counts), sum(counts.values())
    named = {name: n for name, n in shown.items() if name != NOT_SHOWN}
    assert all(counts[name] == n and 5 <= n <= total - 5 for name, n in named.items())
    assert not named or total - sum(named.values()) not in range(1, 5)


def test_totals_do_not_move_for_one_person(make_project):
    project = make_project(phases=PHASES)
    people = with_backgrounds(project, speakers(Arabic=10, Hindi=10))
    assert safe_totals(project)[0].counts == {"Arabic": 10, "Hindi": 10}
    seen = [20]
    withdraw(people[0], by=None)
    for _ in range(5):
        seen.append(safe_totals(project)[0].people)
        Person(project).agree().answer(language="Hindi")
    assert seen == [20, 15, 15, 15, 15, 15]
    assert safe_totals(project)[0].counts == {"Arabic": 9, "Hindi": 15}


def test_merging_a_rare_answer_into_a_shown_one_does_not_count_it(make_project):
    groups = [{"name": "probe", "question": "language", "merge": {"Both": ["Arabic", "Welsh"]}}]
    project = make_project(phases=PHASES, survey={"groups": groups})
    with_backgrounds(project, speakers(Arabic=20, Hindi=12, Welsh=1))
    assert safe_totals(project)[0].counts == {"Arabic": 20, NOT_SHOWN: 13}
    sizes = Sample(project).totals("probe")
    assert sizes.approximate
    assert sizes.counts["Both"] in (20, 25)


def test_letter_case_does_not_split_a_group(project):
    with_backgrounds(project, [{"sex": said} for said in ("Woman", "woman", "WOMAN ", "Woman", "Man")])
    assert groups_by(project, "sex").sizes == {"Man": 1, "Woman": 4}


def test_an_import_does_not_bring_back_someone_who_withdrew(project):
    (person,) = with_backgrounds(project, [{"sex": "Man"}])
    withdraw(person, by=None)
    assert store_backgrounds(project, {person.respondent_id: {"sex": "Man"}}) == 0
