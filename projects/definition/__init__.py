"""The study definition, read from and written to YAML in Potato's format. It needs no Django settings."""

from projects.definition.loading import LoadedStudy, load_study, parse_study
from projects.definition.problems import Problem, StudyFileError
from projects.definition.records import ItemFile, ItemRow, read_items
from projects.definition.special import SpecialItem
from projects.definition.study import Study

__all__ = [
    "ItemFile",
    "ItemRow",
    "LoadedStudy",
    "Problem",
    "SpecialItem",
    "Study",
    "StudyFileError",
    "load_study",
    "parse_study",
    "read_items",
]
