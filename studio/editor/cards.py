"""A list of questions as cards. The form carries their unsaved state, so nothing is stored until Save."""

import json
import re
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core import signing
from django.http import QueryDict
from pydantic import ValidationError

from projects.definition.problems import explained
from projects.questions import Question, make_question
from projects.schema import Place
from studio.editor.controls import Control, Data, apply_all, form_of, in_form_words
from studio.editor.kinds import HELP, KINDS, NAME, REQUIRED, WORDS

MOST_CARDS = 500
COMMON = ("name", "description", "tooltip", "label_requirement", "display_logic")
FILLER = "a an and are do does find how in is it much of s the this to what which who you your".split()  # noqa: SIM905
# Kept in a card's data, beside the question's own keys.
GROUPS = Control("_groups", "Compare groups of people by this answer", "switch")
ONLY_IF, EQUALS = "_only_if", "_equals"
SIGNER = signing.Signer(salt="question-card")


@dataclass(frozen=True)
class Card:
    prefix: str
    state: str
    kind: str
    kind_title: str
    main: forms.Form
    more: forms.Form
    problems: list[str]
    is_open: bool
    is_new: bool


def to_card(question: Question) -> Data:
    """A condition simple enough for the form is taken out of `display_logic`. Others stay as they are."""
    data = question.model_dump(mode="json")
    conditions = question.display_logic.show_when if question.display_logic else ()
    if len(conditions) == 1 and conditions[0].operator == "equals" and len(conditions[0].values) == 1:
        data |= {ONLY_IF: conditions[0].question, EQUALS: str(conditions[0].values[0])}
        data["_was"] = [data[ONLY_IF], data[EQUALS], data.pop("display_logic")]
    return data


def to_questions(cards: list[Data]) -> list[Data]:
    taken = {card.get("name") for card in cards}
    questions = []
    for card in cards:
        question = {key: value for key, value in card.items() if not key.startswith("_")}
        if not question.get("name"):
            question["name"] = name_for(card.get("description", ""), taken)
            taken.add(question["name"])
        condition = [card.get(ONLY_IF), card.get(EQUALS, "")]
        if condition == card.get("_was", [])[:2]:
            question["display_logic"] = card["_was"][2]
        elif condition[0]:
            rule = {"schema": condition[0], "operator": "equals", "value": condition[1]}
            question["display_logic"] = {"show_when": [rule]}
        questions.append(question)
    return questions


def name_for(wording: str, taken: set[Any]) -> str:
    words = [word for word in re.findall(r"\w+", wording.lower()) if word not in FILLER]
    stem = "_".join(words[:3])[:40] or "question"
    return next(
        name for n in range(1, len(taken) + 2) if (name := stem if n == 1 else f"{stem}_{n}") not in taken
    )


def controls_of(card: Data, others: list[str], *, survey: bool) -> tuple[list[Control], list[Control]]:
    kind = KINDS[card["annotation_type"]]
    main, more = [WORDS, *kind.main], [*kind.more, HELP, NAME]
    if card["annotation_type"] != "pure_display":
        main += [REQUIRED, GROUPS] if survey else [REQUIRED]
    if not card.get("display_logic") and (names := [*others, *filter(None, [card.get(ONLY_IF)])]):
        choices = {"": "Always ask it"} | {name: name for name in names}
        more += [
            Control(ONLY_IF, "Ask only if the answer to", "choice", choices=choices),
            Control(EQUALS, "is"),
        ]
    return main, more


def new_card(kind: str, like: Data | None = None) -> Data:
    start = KINDS[kind].start
    kept = {k: v for k, v in (like or {}).items() if k in COMMON or k.startswith("_") or (k in start and v)}
    return {"annotation_type": kind, "description": "Your question", **start, **kept}


def read_cards(posted: QueryDict, *, survey: bool) -> list[Data]:
    """Raises BadSignature if the form was not one of ours."""
    cards = []
    for index, state in enumerate(posted.getlist("card")[:MOST_CARDS]):
        card, prefix = SIGNER.unsign_object(state), f"c{index}"
        main, more = controls_of(card, ["any"], survey=survey)
        apply_all([*main, *more], card, posted, prefix)
        kind = posted.get(f"{prefix}-type")
        cards.append(new_card(kind, card) if kind in KINDS and kind != card["annotation_type"] else card)
    return cards


def rearrange(cards: list[Data], action: str, *, survey: bool) -> None:
    """Do what a card's button asks: `add:radio`, `remove:2`, `copy:2`, `up:2` or `down:2`."""
    verb, _, target = action.partition(":")
    at = next((index for index in range(len(cards)) if str(index) == target), None)
    if verb == "add" and target in KINDS:
        required = {"required": KINDS[target].required and not survey}
        cards.append(new_card(target) | {"label_requirement": required, "_new": True})
    elif at is None:
        return
    elif verb == "remove":
        del cards[at]
    elif verb == "copy":
        cards.insert(at + 1, json.loads(json.dumps(cards[at])) | {"name": "", "_new": True})
    elif verb in ("up", "down"):
        cards.insert(max(0, at + (1 if verb == "down" else -1)), cards.pop(at))


def problems_of(question: Data) -> list[str]:
    try:
        make_question(question)
    except ValidationError as error:
        return [problem.message for problem in explained(error, question, Place("", 0))]
    return []


def draw_cards(cards: list[Data], *, survey: bool) -> list[Card]:
    drawn, questions = [], to_questions(cards)
    for index, (card, question) in enumerate(zip(cards, questions, strict=True)):
        is_new, prefix = card.pop("_new", False), f"c{index}"
        main, more = controls_of(card, [earlier["name"] for earlier in questions[:index]], survey=survey)
        problems = [in_form_words(message, [*main, *more]) for message in problems_of(question)]
        drawn.append(
            Card(
                prefix=prefix,
                state=SIGNER.sign_object(card, compress=True),
                kind=card["annotation_type"],
                kind_title=KINDS[card["annotation_type"]].title,
                main=form_of(main, card, prefix),
                more=form_of(more, card, prefix),
                problems=problems,
                is_open=bool(problems or card.get(ONLY_IF)),
                is_new=is_new,
            )
        )
    return drawn
