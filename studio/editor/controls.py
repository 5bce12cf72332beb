"""A form control that reads and writes one key of a study's data. The study's own rules judge the values."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from django import forms
from django.http import QueryDict

Data = dict[str, Any]
Kind = Literal["line", "text", "number", "switch", "options", "choice"]


def name_of(option: Any) -> str:
    return str(option["name"] if isinstance(option, dict) else option)


def tidy(typed: str) -> str:
    return typed.replace("\0", "").replace("\r\n", "\n").strip()


@dataclass(frozen=True)
class Control:
    # Dots lead into blocks, as in `assignment.order`.
    key: str
    label: str
    kind: Kind = "line"
    help: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    # What a switch stores when it is on.
    on: Any = True
    rows: int = 3

    def stored(self, data: Data) -> Any:
        found: Any = data
        for step in self.key.split("."):
            found = found.get(step) if isinstance(found, dict) else None
        return found

    def shown(self, data: Data) -> str | bool:
        value = self.stored(data)
        if self.kind == "switch":
            return value not in (None, False, "")
        if self.kind == "options":
            return "\n".join(map(name_of, value or ()))
        if isinstance(value, list):
            return ", ".join(map(str, value))
        return "" if value is None else str(value).removesuffix(".0" if self.kind == "number" else "")

    def apply(self, data: Data, posted: QueryDict, name: str) -> None:
        typed = name in posted if self.kind == "switch" else tidy(str(posted.get(name, self.shown(data))))
        if typed == self.shown(data):
            return
        value: Any = typed
        if self.kind == "switch":
            value = self.on if typed else None
        elif self.kind == "options":
            known = {name_of(option): option for option in self.stored(data) or ()}
            lines = filter(None, map(str.strip, str(typed).split("\n")))
            value = [known.get(line, line) for line in lines]
        *blocks, last = self.key.split(".")
        for block in blocks:
            data[block] = dict(data.get(block) or {})
            data = data[block]
        if value in (None, "", []):
            data.pop(last, None)
        else:
            data[last] = value

    def field(self, data: Data) -> forms.Field:
        shown = str(self.shown(data))
        # A value set in YAML may be one that the control does not offer, or have several lines.
        choices = {**self.choices, shown: self.choices.get(shown, shown)}
        kind = "text" if self.kind == "line" and "\n" in shown else self.kind
        widgets: dict[Kind, forms.Widget] = {
            "line": forms.TextInput({"dir": "auto", "class": "wide"}),
            "text": forms.Textarea({"rows": self.rows, "dir": "auto"}),
            "options": forms.Textarea({"rows": min(10, shown.count("\n") + 2), "dir": "auto"}),
            "number": forms.TextInput({"inputmode": "decimal", "class": "short"}),
            "switch": forms.CheckboxInput(),
            "choice": forms.Select(choices=list(choices.items())),
        }
        return forms.Field(
            label=self.label,
            help_text=self.help,
            initial=self.shown(data),
            required=False,
            widget=widgets[kind],
        )


def apply_all(controls: Sequence[Control], data: Data, posted: QueryDict, prefix: str) -> None:
    for control in controls:
        control.apply(data, posted, f"{prefix}-{control.key}")


def form_of(controls: Sequence[Control], data: Data, prefix: str) -> forms.Form:
    form = forms.Form(prefix=prefix)
    form.fields = {control.key: control.field(data) for control in controls}
    return form


def in_form_words(message: str, controls: Sequence[Control]) -> str:
    """The study's rules name keys, as in `min_value`. Someone who has never seen them knows their labels."""
    labels = {control.key.rpartition(".")[2]: control.label for control in reversed(controls)}
    return re.sub(r"`([^`]+)`", lambda found: f"“{labels.get(found[1], found[1])}”", message)
