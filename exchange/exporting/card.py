"""An export's README. Its head is what Hugging Face `datasets` reads to load each table by name."""

import json
from collections.abc import Mapping, Sequence
from html import escape

from django.utils import timezone

from exchange.exporting.catalogue import TABLES
from exchange.exporting.scope import Scope
from tabular import Field

_TYPES = {"text": "string", "integer": "int64", "number": "float64", "boolean": "bool", "time": "string"}
_PANDAS = {
    "csv": 'pd.read_csv("{}.csv", dtype=str, keep_default_na=False)',
    "xlsx": 'pd.read_excel("{}.xlsx", dtype=str, keep_default_na=False)',
    "jsonl": 'pd.read_json("{}.jsonl", lines=True, dtype=False)',
    "parquet": 'pd.read_parquet("{}.parquet")',
}


def card(scope: Scope, format: str, fields: Mapping[str, Sequence[Field]]) -> str:
    project, first = scope.project, next(iter(fields))
    lines = [*_head(format, fields), f"# {_plain(project.name)}", ""]
    lines += [f"Exported from Aril on {timezone.now():%Y-%m-%d}, at version {project.version} of the study."]
    lines += ["These data are simulated."] * project.simulated
    lines += ["Annotators' ids are pseudonyms."] * scope.pseudonyms
    lines += [
        "**It holds survey answers. Share it only as your consent text allows.**"
    ] * scope.survey_answers
    lines += ["", "```python", _PANDAS[format].format(first)]
    lines += [f'datasets.load_dataset("path/to/this/folder", "{first}")'] * (format != "xlsx")
    lines += ["```", "", "`dictionary.csv` explains every column.", "", "| File | Holds |", "| --- | --- |"]
    lines += [f"| `{name}.{format}` | {TABLES[name].about} |" for name in fields]
    lines += ["", "| Question | Type | Wording | Options |", "| --- | --- | --- | --- |"]
    for question in project.study.questions:
        options = ", ".join(label.name for label in question.options)
        cells = (question.name, question.annotation_type, question.title, options)
        lines.append(f"| {' | '.join(map(_plain, cells))} |")
    return "\n".join(lines) + "\n"


def _plain(text: str) -> str:
    return escape(" ".join(text.split()), quote=False).replace("|", "\\|").replace("[", "\\[")


def _head(format: str, fields: Mapping[str, Sequence[Field]]) -> list[str]:
    """With the types stated, an id such as 007 or NA stays text."""
    if format == "xlsx":
        return []
    blanks = {"keep_default_na": False, "na_values": [""]} if format == "csv" else {}
    configs = [{"config_name": name, "data_files": f"{name}.{format}", **blanks} for name in fields]
    typed = [
        {"config_name": name, "features": [{"name": f.name, "dtype": _TYPES[f.kind]} for f in own]}
        for name, own in fields.items()
    ]
    blocks = {"configs": configs} | ({"dataset_info": typed} if format == "csv" else {})
    entries = (
        f"{key}:" + "".join(f"\n- {json.dumps(each)}" for each in block) for key, block in blocks.items()
    )
    return ["---", *entries, "---", ""]
