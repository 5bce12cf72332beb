"""Matching a file's columns to the fields that a study shows."""

from collections.abc import Sequence
from typing import Any

from django import forms

from exchange.forms import AnyChoice
from exchange.importing.work import ImportOptions
from exchange.previews import Preview
from projects.definition import Study, parse_study
from projects.definition.records import fields_used
from projects.display import fields_shown
from projects.questions.bws import MEMBERS
from studio.editor.saving import data_of
from tabular import loose

SHOWN_AS = {
    "text": "Plain text",
    "markdown": "Markdown",
    "html": "HTML",
    "code": "Code",
    "dialogue": "A conversation",
    "image": "An image, by its file name",
    "audio": "Audio, by its file name",
    "video": "Video, by its file name",
}


def wanted(study: Study) -> list[str]:
    shown = (field.key for field in fields_shown(study))
    return [key for key in dict.fromkeys([*shown, *fields_used(study)]) if key != MEMBERS]


def guess(study: Study, file: Preview) -> dict[str, str]:
    """Columns of the right name first. The other fields get the wordiest columns, in the file's order."""
    cells = {name: [row[at] for row in file.rows] for at, name in enumerate(file.shown_columns) if name}
    by_name = {loose(name): name for name in file.columns if name}
    distinct = [name for name, values in cells.items() if len(set(values)) == len(values) and all(values)]
    ids = [
        name
        for name in distinct
        if name.lower().endswith(("_id", " id", "-id")) or name.endswith(("Id", "ID"))
    ]
    found = {"id": by_name.get(loose(study.item_properties.id_key)) or next(iter(ids), "")}
    keys = wanted(study)
    found |= {f"field{n}": by_name[loose(key)] for n, key in enumerate(keys) if loose(key) in by_name}
    missing = [f"field{n}" for n in range(len(keys)) if f"field{n}" not in found]
    free = [name for name in cells if name not in found.values()]
    wordiest = sorted(free, key=lambda name: -sum(map(len, cells[name])))[: len(missing)]
    return found | dict(zip(missing, sorted(wordiest, key=free.index), strict=False))


class MappingForm(forms.Form):
    id = AnyChoice(
        label="Each item’s id", required=False, help_text="It names the item in results and exports."
    )
    shown_as = forms.ChoiceField(label="Show it as", choices=SHOWN_AS, required=False)
    context = AnyChoice(label="Also show, above it", required=False)
    sheet = forms.CharField(max_length=100, required=False, help_text="Leave it empty for the first.")
    encoding = forms.CharField(max_length=40, required=False, help_text="Only if letters come out wrong.")

    def __init__(self, data: Any, study: Study, *, may_change_display: bool) -> None:
        super().__init__(data)
        self.study, self.keys = study, wanted(study)
        names = [f"field{n}" for n in range(len(self.keys))]
        for name, key in zip(names, self.keys, strict=True):
            label = "The text to label" if self.keys == ["text"] else key.replace("_", " ").capitalize()
            self.fields[name] = AnyChoice(label=label, required=False)
        self.order_fields([*names, "shown_as", "context", "id"])
        if (
            not may_change_display
            or len(self.keys) > 1
            or fields_used(study)[len(study.instance_display.fields) :]
        ):
            del self.fields["shown_as"], self.fields["context"]

    def offer(self, columns: Sequence[str], format: str) -> None:
        blanks = {"id": "None: number the rows", "context": "Nothing"}
        for name, field in self.fields.items():
            if isinstance(field, AnyChoice):
                field.choices = [
                    ("", blanks.get(name, "Choose a column")),
                    *((c, c) for c in columns[:500] if c),
                ]
        for unused in {"xlsx": ["encoding"], "parquet": ["encoding", "sheet"], "": []}.get(format, ["sheet"]):
            del self.fields[unused]
        if not columns:
            self.fields = {
                name: field for name, field in self.fields.items() if name in ("sheet", "encoding")
            }

    @property
    def options(self) -> ImportOptions:
        self.is_valid()
        given = self.cleaned_data
        columns = {key: given[f"field{n}"] for n, key in enumerate(self.keys) if given.get(f"field{n}")}
        return ImportOptions(
            item_col=given.get("id", ""),
            number_rows=not given.get("id"),
            columns=columns,
            sheet=given.get("sheet", ""),
            encoding=given.get("encoding", ""),
        )

    def fitted(self) -> Study:
        """The study, showing its one field in the chosen way."""
        self.is_valid()
        kind, above = self.cleaned_data.get("shown_as"), self.cleaned_data.get("context")
        data = data_of(self.study)
        main = next(iter(data["instance_display"]["fields"]), {"key": self.keys[0], "type": "text"})
        if not above and kind in (None, "", main["type"]):
            return self.study
        fields = [
            *([{"key": above}] if above and above != main["key"] else []),
            main | {"type": kind or main["type"]},
        ]
        return parse_study(data | {"instance_display": data["instance_display"] | {"fields": fields}}).study
