"""Question types, one module each, and the form that a list of them makes."""

from projects.questions.base import Question
from projects.questions.form import WHOLE_FORM, Cleaned, Form
from projects.questions.labels import Label
from projects.questions.registry import TYPES, AnyQuestion, check_questions, make_question
from projects.questions.values import (
    Answer,
    AnswerError,
    Cell,
    ItemLike,
    Kind,
    Measure,
    Observation,
    PlainItem,
    Value,
)

__all__ = [
    "TYPES",
    "WHOLE_FORM",
    "Answer",
    "AnswerError",
    "AnyQuestion",
    "Cell",
    "Cleaned",
    "Form",
    "ItemLike",
    "Kind",
    "Label",
    "Measure",
    "Observation",
    "PlainItem",
    "Question",
    "Value",
    "check_questions",
    "make_question",
]
