import pytest

from projects.questions import AnswerError, make_question
from projects.questions.labels import shortcuts
from tests.projects.questions.samples import ITEM, form_of, question


def scores(one, value):
    measures = {measure.key: measure for measure in one.measures()}
    return {each.measure: measures[each.measure].score(each.value) for each in one.observe(value, ITEM)}


@pytest.mark.parametrize("cell", ["4", "4.0", "4,0", " 4 ", "scale_4"])
def test_spellings_of_a_rating_are_one_rating(cell):
    assert question("likert").from_cells([("likert", cell)]) == "4"


def test_labels_that_differ_only_in_spelling_stay_apart():
    radio = question("radio", labels=["7", "007", "no", "No"])
    assert [radio.coerce(raw) for raw in ("7", "007", "no", "No")] == ["7", "007", "no", "No"]
    for ambiguous in ("7.0", "NO"):
        with pytest.raises(AnswerError):
            radio.coerce(ambiguous)


def test_two_answers_to_one_question_are_refused():
    with pytest.raises(AnswerError, match="several"):
        question("likert").from_cells([("likert", "4"), ("likert", "2")])
    assert form_of("likert").clean({"q.likert": ["4", "2"]}).errors


def test_reverse_wording_is_scored_the_other_way_and_exported_as_chosen():
    likert = question("likert", reverse=True)
    assert scores(likert, "5") == {"likert": 1}
    assert likert.measures()[0].labels == ("5", "4", "3", "2", "1")
    assert likert.to_cells("5") == [("likert", "5")]
    assert scores(question("slider", reverse=True), 0.6) == {"slider": -0.6, "slider.bin": 1}
    assert scores(question("multirate", reverse=["a"]), {"a": "low", "b.c": "low"}) == {
        "multirate.a": 3,
        "multirate.b.c": 1,
    }


def test_numeric_labels_score_as_their_numbers_in_any_order():
    likert = question("likert", labels=["2", "0", "-2"])
    assert (likert.measures()[0].labels, scores(likert, "2")) == (("-2", "0", "2"), {"likert": 2})


def test_an_unratable_item_is_kept_out_of_the_statistics():
    likert = question("likert", bad_text_label={"label_content": "Not text"})
    assert likert.coerce("Not text") == "Not text"
    assert not list(likert.observe("Not text"))


def test_the_mos_preset():
    mos = make_question({"annotation_type": "likert", "name": "mos", "description": "?", "preset": "mos"})
    assert [mos.describe(point) for point in "15"] == ["1 (Bad)", "5 (Excellent)"]


def test_an_untouched_slider_has_no_answer():
    form = form_of("slider", starting_value=0.5)
    assert 'name="q.slider" value=""' in form.render()
    assert form.clean({"q.slider": ""}).values == {}
    assert form.clean({"q.slider": "0"}).values == {"slider": 0}


@pytest.mark.parametrize("raw", ["1.1", "0.25", "nan", "inf", "1_0", True])
def test_a_slider_takes_only_its_own_values(raw):
    with pytest.raises(AnswerError):
        question("slider").coerce(raw)


@pytest.mark.parametrize(
    ("value", "band"), [(0, "0 to 20"), (19, "0 to 20"), (20, "20 to 80"), (100, "80 to 100")]
)
def test_a_band_holds_its_lower_edge(value, band):
    slider = question("slider", min_value=0, max_value=100, bins=[20, 80])
    assert list(slider.observe(value))[1].value == band


def test_the_weighted_total_needs_every_criterion():
    rubric = question("rubric", show_overall=True)
    assert rubric.to_cells({"right": "5", "clear": "1", "overall": "2"})[-1] == ("rubric.weighted_total", "4")
    assert rubric.to_cells({"right": "5"}) == [("rubric.right", "5")]


def test_a_required_grid_needs_every_row():
    assert form_of("multirate", required=True).clean({"q0.multirate": "low"}).errors == {
        "multirate": "Answer every row."
    }


def test_shares_must_add_up_and_blanks_are_zero():
    form = form_of("soft_label")
    assert "add up to 90" in form.clean({"q0.soft_label": "90"}).errors["soft_label"]
    assert form.clean({"q0.soft_label": "100"}).values == {"soft_label": {"low": 100, "so, so": 0, "high": 0}}


def test_ranks_are_complete_and_tied_only_when_allowed():
    tied = {"low": 1, "so, so": 1, "high": 2}
    assert question("ranking", allow_ties=True).coerce(tied) == {"low": 1, "so, so": 1, "high": 3}
    for wrong in (tied, {"low": 1}, ["low", "low", "high"]):
        with pytest.raises(AnswerError):
            question("ranking").coerce(wrong)


@pytest.mark.parametrize(
    ("labels", "keys"),
    [
        (range(11), [*"0123456789", ""]),
        (range(1, 11), [*"1234567890"]),
        (["3 (good)", "2", "1 (bad)"], [*"321"]),
        ([-1, 0, "+1"], ["", "0", "1"]),
        (["18 to 34", "35 or older"], [*"12"]),
        (["a", {"name": "b", "key_value": "1"}], ["", "1"]),
    ],
)
def test_a_digit_never_chooses_another_number(labels, keys):
    assert shortcuts(question("radio", labels=list(labels)).options) == keys


@pytest.mark.parametrize(
    ("words", "shown"), [("A is kinder", "A is kinder"), ("Ours wins", "A is much better")]
)
def test_the_ends_of_a_shuffled_pair_name_only_sides(words, shown):
    form = form_of("strength", randomize_order=True, scale={"labels": {"min": words}})
    assert f"<bdi>{shown}</bdi>" in form.render(ITEM, seed=1)
