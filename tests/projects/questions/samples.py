"""One question of every type, an item for them, and a valid answer to each."""

from projects.questions import Form, PlainItem, make_question

TEXT = "🎉 The cat saw the cat in القاهرة, then दिल्ली."
ITEM = PlainItem(
    "secret-id",
    TEXT,
    {
        "text": TEXT,
        "pair": [
            {"system": "alpha", "text": "First <b>reply</b>"},
            {"system": "beta", "text": "Second reply"},
        ],
        "results": [{"id": "d.1", "text": "One <i>result</i>"}, {"id": "d2", "text": "Another result"}],
        "bws_items": [{"id": f"secret-{n}", "text": f"Thing {n}"} for n in range(4)],
    },
)
THREE = ["low", "so, so", "high"]

# name: (type, keys, answer)
SAMPLES = {
    "radio": ("radio", {"labels": ["007", "NA", "Yes"]}, "007"),
    "select": ("select", {"use_predefined_labels": "country"}, "India"),
    "multiselect": ("multiselect", {"labels": THREE}, ["low", "so, so"]),
    "likert": ("likert", {"size": 5, "min_label": "Bad", "max_label": "Good"}, "4"),
    "slider": ("slider", {"min_value": -1, "max_value": 1, "step": 0.1, "bins": 4}, -0.3),
    "number": ("number", {"min": 0}, 12),
    "text": ("text", {"multiline": True}, "Two\nlines </textarea>"),
    "boxes": ("text", {"labels": ["who", "why"]}, {"why": "=1+1"}),
    "soft_label": ("soft_label", {"labels": THREE}, {"low": 70, "so, so": 0, "high": 30}),
    "multirate": ("multirate", {"options": ["a", "b.c"], "labels": THREE}, {"a": "low", "b.c": "high"}),
    "retrieval": (
        "multirate",
        {"options_from_data": "results", "labels": THREE},
        {"d.1": "high", "d2": "low"},
    ),
    "rubric": (
        "rubric_eval",
        {"criteria": [{"name": "right", "weight": 3}, "clear"]},
        {"right": "5", "clear": "1"},
    ),
    "pairwise": ("pairwise", {"items_key": "pair", "allow_tie": True}, "tie"),
    "strength": ("pairwise", {"items_key": "pair", "mode": "scale"}, -2),
    "respects": (
        "pairwise",
        {"items_key": "pair", "dimensions": ["safe", "kind"]},
        {"safe": "A", "kind": "B"},
    ),
    "bws": ("bws", {}, {"best": "secret-2", "worst": "secret-0"}),
    "ranking": ("ranking", {"labels": THREE}, {"low": 3, "so, so": 1, "high": 2}),
    "span": ("span", {"labels": ["pet", "place"]}, [{"start": 18, "end": 21, "label": "pet", "text": "cat"}]),
}


def keys_of(name, **more):
    kind, keys, _ = SAMPLES[name]
    return {"annotation_type": kind, "name": name, "description": f"About {name}?", **keys, **more}


def question(name, **more):
    return make_question(keys_of(name, **more))


def form_of(name, **more):
    return Form([question(name, **more)])
