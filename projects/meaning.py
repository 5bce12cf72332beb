"""Which edits to a question would change what its earlier answers say."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from projects.questions import Label, Question
from projects.questions.markup import plain

# Layout, help and analysis. A key that is not listed here or below is taken to matter.
HARMLESS = frozenset(
    """
    allow_paste bins collapsible display_logic displaying_score has_free_response horizontal key_value
    label_requirement lines max_chars min_chars multiline placeholder randomize_order reverse reverse_of
    show_char_count show_labels starting_value tolerance tooltip
    """.split()  # noqa: SIM905
)
WORDING = frozenset(
    {"description", "text", "tie_label", "min_label", "max_label", "best_description", "worst_description"}
)


class Reworded(str):
    """An objection that falls if the editor says that the new words mean the same, as when mending a typo."""


def words(text: object) -> list[str]:
    return re.findall(r"[^\s.,;:!?\"“”'‘’]+", plain(str(text)).casefold())


def differences(old: Any, new: Any, *, in_any_order: bool) -> Iterator[str]:
    for key in type(old).model_fields:
        before, after = getattr(old, key), getattr(new, key)
        if before == after or key in HARMLESS or (key == "scale" and isinstance(before, str)):
            continue
        if key in WORDING:
            if words(before) != words(after):
                yield "wording"
        elif (
            isinstance(before, tuple) and before and isinstance(before[0], Label) and isinstance(after, tuple)
        ):
            if in_any_order:
                before, after = (sorted(labels, key=lambda label: label.name) for labels in (before, after))
            if [label.name for label in before] != [label.name for label in after]:
                yield key
            else:
                for pair in zip(before, after, strict=True):
                    yield from differences(*pair, in_any_order=False)
        else:
            yield key


def changes_of_meaning(old: Iterable[Question], new: Iterable[Question]) -> Iterator[tuple[str, str]]:
    """The name of each old question that changed so, and the reason to give if it has been answered."""
    by_name = {question.name: question for question in new}
    for before in old:
        name, after = before.name, by_name.get(before.name)
        remedy = "Keep it as it was, and add a new question under another name."
        if after == before or not before.measures():
            continue
        if after is None:
            yield name, f"The question {name!r} has answers, so it cannot be removed or renamed."
        elif after.annotation_type != before.annotation_type:
            yield name, f"The question {name!r} has answers, so its type cannot change. {remedy}"
        else:
            unordered = all(measure.kind == "nominal" for measure in before.measures())
            found = set(differences(before, after, in_any_order=unordered))
            if keys := sorted(found - {"wording"}):
                yield (
                    name,
                    f"The question {name!r} has answers, so its {', '.join(keys)} cannot change. {remedy}",
                )
            elif found:
                reason = f"People answered {name!r} in its old wording. Confirm that the meaning is the same"
                yield name, Reworded(f"{reason}, or add a new question under another name.")
