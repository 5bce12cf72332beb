"""The step that edits the first consent page and the first survey page. Any others stay as they are."""

from typing import Any

from django.http import QueryDict

from projects.definition.library import library
from projects.questions import make_question
from studio.editor.cards import GROUPS, to_card, to_questions
from studio.editor.controls import Control, Data, apply_all, form_of
from studio.editor.steps import Questions

WAYS = {"": "Do not ask", "standard": "Aril’s standard text, with your details", "own": "Only your own text"}


def with_page(pages: list[Data], kind: str, page: Data | None) -> list[Data]:
    """Replace, add or drop the first page of that kind."""
    at = next((n for n, each in enumerate(pages) if each["type"] == kind), None)
    new = [page] if page else []
    if at is None:
        return [*new, *pages] if kind == "consent" else [*pages, *new]
    return [*pages[:at], *new, *pages[at + 1 :]]


class Survey(Questions):
    title = "Consent and survey"
    lead = "What people agree to, and what you ask about them, before their first item. Both are optional."
    template = "studio/survey.html"
    preview = "survey"
    survey = True
    controls = (
        Control("way", "How to ask", "choice", choices=WAYS),
        Control(
            "template.purpose", "Purpose", "text", help="What the study is for, and who runs it.", rows=2
        ),
        Control("template.retention", "Retention", help="How long you keep the labels and answers."),
        Control("template.contact", "Contact", help="Whom to ask, or to complain to."),
        Control("template.sharing", "Sharing", help="What you will publish or pass on. Optional."),
        Control("content", "Your own text", "text", help="Markdown works.", rows=5),
    )

    def page(self, kind: str) -> Data | None:
        return next((page for page in self.data["phases"] if page["type"] == kind), None)

    def saved_cards(self) -> list[Data]:
        questions = [q for page in self.study.pages("prestudy")[:1] for q in page.annotation_schemes]
        return [to_card(each) | {GROUPS.key: each.name in self.study.nutmeg.group_by} for each in questions]

    def read(self, posted: QueryDict | None) -> None:
        super().read(posted)
        verb, _, name = str(posted.get("do", "") if posted else "").partition(":")
        if verb == "library" and name in library():
            first, *follow_ups = (to_card(make_question(keys)) for keys in library()[name].questions)
            self.cards += [first | {GROUPS.key: not self.cards, "_new": True}, *follow_ups]
        page = self.page("consent")
        way = "" if page is None else "standard" if page["template"] else "own"
        self.consent: Data = (page or {"name": "consent", "type": "consent"}) | {"way": way}
        if posted is not None:
            apply_all(self.controls, self.consent, posted, "s")

    def consent_page(self) -> Data | None:
        page = dict(self.consent)
        if not (way := page.pop("way", "")):
            return None
        blank = dict.fromkeys(("purpose", "retention", "contact"), "")
        return page | {"template": blank | (page.get("template") or {}) if way == "standard" else None}

    def result(self) -> Data:
        questions, old = to_questions(self.cards), self.page("prestudy")
        survey = old or {"name": "prestudy", "type": "prestudy", "header": "About you"}
        is_kept = questions or (old and (old["content"] or not old["annotation_schemes"]))
        pages = with_page(self.data["phases"], "consent", self.consent_page())
        pages = with_page(pages, "prestudy", survey | {"annotation_schemes": questions} if is_kept else None)
        grouped = [q["name"] for q, card in zip(questions, self.cards, strict=True) if card.get(GROUPS.key)]
        on_cards = {question["name"] for question in (*questions, *survey.get("annotation_schemes", ()))}
        staying = [name for name in self.study.nutmeg.group_by if name in grouped or name not in on_cards]
        nutmeg = self.data["nutmeg"] | {"group_by": list(dict.fromkeys([*staying, *grouped]))}
        return self.data | {"phases": pages, "nutmeg": nutmeg}

    def context(self) -> dict[str, Any]:
        asked = {card.get("name") for card in self.cards}
        ready = [(name, entry.title) for name, entry in library().items() if name not in asked]
        return super().context() | {"form": form_of(self.controls, self.consent, "s"), "library": ready}
