import pytest
from hypothesis import given
from hypothesis import strategies as st

from projects.questions import AnswerError, PlainItem
from tests.projects.questions.samples import ITEM, TEXT, form_of, question


@given(st.text(min_size=1).filter(lambda text: "\0" not in text), st.data())
def test_offsets_select_the_stored_text(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    span = question("span")
    value = span.coerce(
        [{"start": start, "end": end, "label": "pet", "text": "ignored"}], PlainItem("1", text)
    )
    assert value == [{"start": start, "end": end, "label": "pet", "text": text[start:end]}]
    assert span.from_cells(span.to_cells(value)) == value


@pytest.mark.parametrize(("start", "end"), [(-1, 2), (3, 3), (5, 2), (0, len(TEXT) + 1), (0.5, 2)])
def test_a_span_outside_the_text_is_refused(start, end):
    with pytest.raises(AnswerError):
        question("span").coerce([{"start": start, "end": end, "label": "pet"}], ITEM)


def test_without_javascript_the_words_are_typed():
    form = form_of("span")
    values, errors = form.clean({"q0.span": "cat #2\r\n", "q1.span": "القاهرة\nदिल्ली"}, ITEM)
    assert not errors
    assert [(span["start"], span["text"]) for span in values["span"]] == [
        (18, "cat"),
        (25, "القاهرة"),
        (39, "दिल्ली"),
    ]
    typed_again = {key: value for key, value in form.to_post(values, ITEM).items() if key != "q.span"}
    assert form.clean(typed_again, ITEM).values == values


@pytest.mark.parametrize(
    ("typed", "reason"), [("cat", "more than once"), ("dog", "not in the text"), ("cat #3", "not in")]
)
def test_typed_words_are_never_guessed(typed, reason):
    assert reason in form_of("span").clean({"q0.span": typed}, ITEM).errors["span"]


def test_a_required_span_can_be_declared_empty():
    form = form_of("span", required=True, bad_text_label="No pets")
    assert form.clean({"q.span": ""}, ITEM).errors
    assert form.clean(form.to_post({"span": []}, ITEM), ITEM) == ({"span": []}, {})
