import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from accounts.errors import Refusal
from assignment.answering import pass_over, revise_answer, save_answer
from assignment.leases import next_item
from exchange.exporting.catalogue import FORMATS
from exchange.exporting.scope import Scope
from exchange.exports import export_to_folder
from tabular.cells import tidy
from tests.support.exchange import EVERY_TYPE, ITEMS, answers_in
from tests.support.studies import enrol, label

texts = st.text("=+-@'\",;\n\té0 🙂(", min_size=1, max_size=8).map(tidy).filter(bool)
values = st.fixed_dictionaries(
    {"tone": st.sampled_from(["kind", "-1", "NA"])},
    optional={
        "tone.free_response": texts,
        "topics": st.sampled_from([[], ["pets"], ["pets", "a.b"]]),
        "fluent": st.sampled_from("135"),
        "sure": st.integers(-100, 100),
        "count": st.sampled_from([-2.5, 1e-7, 3]),
        "why": texts,
        "grid": st.sampled_from([{"r1": "bad"}, {"r1": "good", "r2": "bad"}]),
        "soft": st.just({"x": 70, "y": 30}),
        "rub": st.just({"c1": "3", "c2": "4"}),
        "rank": st.just({"p": 2, "q": 1, "r": 3}),
        "pair": st.sampled_from(["Left", "Right"]),
        "best": st.just({"best": "b", "worst": "a"}),
        "ner": st.sampled_from([[], [{"start": 0, "end": 3, "label": "PET", "text": "The"}]]),
    },
)


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(first=values, second=values, name=texts)
def test_an_export_imports_again_without_change(make_project, bring, tmp_path, format, first, second, name):
    source, copy = (make_project(items=items, annotation_schemes=EVERY_TYPE) for items in (ITEMS, 0))
    person = enrol(source, name)
    for answer in (first, second):
        save_answer(person, next_item(person), answer, seconds=1.25)
    source.answers.filter(item__external_id="NA").update(excluded=True)
    export_to_folder(Scope(source), tmp_path / "out", format=format, tables=["annotations", "items"])
    bring(copy, tmp_path / "out")
    assert answers_in(copy) == answers_in(source)
    facts = ("item__text", "answered_at", "seconds", "excluded")
    assert list(copy.answers.order_by("pk").values_list(*facts)) == list(
        source.answers.order_by("pk").values_list(*facts)
    )
    for file in (tmp_path / "out").iterdir():
        file.unlink()


def test_pseudonyms_replace_ids_in_every_table(project, tmp_path):
    person = enrol(project, "prolific-id")
    (item,) = label(person, most=1)
    revise_answer(person, item, {"tone": "rude"})
    pass_over(person, next_item(person), report=True, reason="Broken")
    counts = export_to_folder(Scope(project, pseudonyms=True), tmp_path)
    assert (counts["revisions.csv"], counts["skips.csv"], counts["annotations.csv"]) == (1, 1, 1)
    assert not any("prolific-id" in file.read_text() for file in tmp_path.glob("*.*"))


def test_an_export_never_overwrites_someone_elses_files(project, tmp_path):
    (tmp_path / "items.csv").write_text("mine")
    with pytest.raises(Refusal, match="its own 'items"):
        export_to_folder(Scope(project), tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
