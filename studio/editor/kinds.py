"""The controls of each type of question, and what a new one starts with."""

from dataclasses import dataclass, field

from studio.editor.controls import Control, Data

WORDS = Control("description", "Question")
REQUIRED = Control("label_requirement.required", "An answer is required", "switch")
HELP = Control("tooltip", "Help under the question")
NAME = Control("name", "Name in exports", help="Leave it empty to have one made from the question.")

OPTIONS = Control("labels", "Options, one a line", "options")
SHUFFLE = Control("randomize_order", "Shuffle for each person", "switch")
OTHER = Control("has_free_response", "Add a box for another answer", "switch", on={})
REVERSE = Control("reverse", "Worded the other way round: the high end scores lowest", "switch")
ENDS = (Control("min_label", "Words at the low end"), Control("max_label", "Words at the high end"))
RANGE = (Control("min_value", "Lowest", "number"), Control("max_value", "Highest", "number"))
STEP = Control("step", "Step", "number")
BINS = Control("bins", "Bands", "number", help="Also analyses the answers in this many equal bands.")
LISTS = {"": "None", "country": "Countries", "language": "Languages"}


@dataclass(frozen=True)
class Kind:
    title: str
    main: tuple[Control, ...] = ()
    more: tuple[Control, ...] = ()
    start: Data = field(default_factory=dict)
    in_surveys: bool = True
    # Whether a new question about items starts out required.
    required: bool = True


YES_NO = {"labels": ["Yes", "No"]}
THREE = {"labels": ["First", "Second", "Third"]}
KINDS = {
    "radio": Kind(
        "One choice",
        (OPTIONS,),
        (SHUFFLE, OTHER, Control("horizontal", "Options in a row", "switch")),
        YES_NO,
    ),
    "multiselect": Kind(
        "Several choices",
        (OPTIONS,),
        (Control("max_selections", "Most ticks", "number"), SHUFFLE, OTHER),
        THREE,
        required=False,
    ),
    "likert": Kind(
        "Rating scale",
        (*ENDS, Control("size", "Points", "number")),
        (Control("labels", "Or a label for every point, one a line", "options"), REVERSE),
        {"size": 5, "min_label": "Not at all", "max_label": "Very much"},
    ),
    "slider": Kind(
        "Slider",
        (*ENDS, *RANGE),
        (STEP, BINS, REVERSE),
        {"min_value": 0, "max_value": 100, "min_label": "Not at all", "max_label": "Very much", "bins": 5},
    ),
    "text": Kind(
        "Free text",
        (Control("multiline", "Several lines", "switch"),),
        (Control("placeholder", "Hint"),),
        required=False,
    ),
    "select": Kind(
        "Drop-down list",
        (OPTIONS, Control("use_predefined_labels", "Or a ready list", "choice", choices=LISTS)),
        (OTHER,),
        THREE,
    ),
    "number": Kind("Number", RANGE, (STEP, BINS)),
    "multirate": Kind(
        "Grid of ratings",
        (Control("options", "Rows, one a line", "options"), OPTIONS),
        (SHUFFLE,),
        {"options": ["It is clear", "It is useful"], "labels": ["Disagree", "Neutral", "Agree"]},
    ),
    "ranking": Kind("Ranking", (OPTIONS,), (Control("allow_ties", "Allow ties", "switch"), SHUFFLE), THREE),
    "soft_label": Kind("Share out 100 points", (OPTIONS,), (), THREE),
    "rubric_eval": Kind(
        "Rubric",
        (Control("criteria", "Criteria, one a line", "options"), Control("scale_points", "Points", "number")),
        (Control("scale_labels", "A label for every point, one a line", "options"),),
        {"criteria": ["Correct", "Clear"]},
        in_surveys=False,
    ),
    "span": Kind(
        "Highlighting",
        (Control("labels", "Labels, one a line", "options"),),
        (),
        THREE,
        in_surveys=False,
        required=False,
    ),
    "pairwise": Kind(
        "Better of two",
        (
            Control("fields", "The two columns, one a line", "options"),
            Control("allow_tie", "Allow a tie", "switch"),
        ),
        (SHUFFLE, Control("justification", "Ask for a reason", "switch", on={})),
        {"fields": ["first_response", "second_response"], "randomize_order": True},
        in_surveys=False,
    ),
    "bws": Kind(
        "Best and worst",
        (
            Control("best_description", "Words for the best"),
            Control("worst_description", "Words for the worst"),
        ),
        (Control("tuple_size", "Items shown together", "number"), SHUFFLE),
        in_surveys=False,
    ),
    "pure_display": Kind("A note, with no answer", required=False),
}
