"""The templates that a study can start from. Each is a study file here, under a comment that describes it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from projects.definition import Study, parse_study

ORDER = ("categories", "opinions", "tags", "pairs", "rubric", "translation", "spans", "best-worst")


@dataclass(frozen=True)
class Starter:
    key: str
    about: str
    study: Study

    def named(self, name: str) -> Study:
        return self.study.model_copy(update={"annotation_task_name": name})


@cache
def starter(key: str) -> Starter:
    text = Path(__file__).with_name(f"{key}.yaml").read_text(encoding="utf-8")
    return Starter(key, text.partition("\n")[0].removeprefix("# "), parse_study(text).study)
