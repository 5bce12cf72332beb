from tests.support.ratings import FLUENCY, analysed, fill, point


def number(item):
    return int(item.external_id.lstrip("i"))


def notable(done):
    findings = (finding for finding in done["result"]["findings"] if finding["remedy"])
    return {(f["question"], f["check"]): [person["annotator"] for person in f["people"]] for f in findings}


def test_a_yes_sayer_is_found_through_a_reverse_worded_pair(owner_client, make_project):
    awkward = FLUENCY | {"name": "awkward", "reverse_of": "fluency"}
    project = make_project(items=40, annotation_schemes=[FLUENCY, awkward])

    def answer(item, person, rng):
        level = 1 + number(item) % 5
        return {
            "fluency": point(level + (person == 3), rng),
            "awkward": point(6 - level + (person == 3), rng),
        }

    fill(project, answer, people=8)
    assert notable(analysed(owner_client, project, "diagnostics")) == {
        ("awkward", "acquiescence"): ["rater3"]
    }
    page = owner_client.get(f"/projects/{project.slug}/analysis/diagnostics/").text
    assert "toward agreeing with both" in page
    assert "What would help" in page


def test_the_side_shown_first_is_worked_out_from_the_recorded_order(owner_client, make_project):
    question = {"annotation_type": "pairwise", "name": "better", "description": "Which?", "items_key": "pair"}
    items = [{"id": str(n), "pair": ["One", "Two"]} for n in range(40)]
    project = make_project(items=items, annotation_schemes=[question | {"randomize_order": True}])

    def shown(item, person):
        return {"better": ["A", "B"] if (number(item) + person) % 2 else ["B", "A"]}

    fill(
        project,
        lambda item, n, _: {"better": "A" if n else shown(item, n)["better"][0]},
        people=20,
        shown=shown,
    )
    assert notable(analysed(owner_client, project, "diagnostics")) == {("better", "position"): ["rater0"]}


def test_a_slider_gets_advice_on_bins_and_only_the_newest_run_is_kept(owner_client, make_project):
    slider = {
        "annotation_type": "slider",
        "name": "sure",
        "description": "How sure?",
        "min_value": 0,
        "max_value": 100,
    }
    project = make_project(items=40, annotation_schemes=[slider])
    assert analysed(owner_client, project, "diagnostics")["error"] == "There are no answers yet."
    fill(project, lambda item, _, rng: {"sure": int(number(item) % 10 * 9 + rng.integers(20))}, people=5)
    assert notable(analysed(owner_client, project, "diagnostics")) == {("sure", "binning"): []}
    assert project.analyses.count() == 1


def test_a_study_without_scales_says_so(owner_client, project):
    assert "no rating scale" in analysed(owner_client, project, "diagnostics")["error"]
