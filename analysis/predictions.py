"""Systems' predictions, held in item fields, scored against the labels that the crowd gave."""

from collections.abc import Sequence

import numpy as np

from aggregation.reading import final_labels, fresh_fit
from analysis.lookups import item_fields
from crowdstats import StatsError
from crowdstats.comparisons import Ratings
from projects.models import Project
from projects.questions import AnswerError, Measure
from projects.questions.labels import Label, find_label
from projects.schema import listing


def scored_predictions(project: Project, measure: Measure, systems: Sequence[str]) -> Ratings:
    """An item counts for a system if it has a label and that system's prediction."""
    fit = fresh_fit(project)
    labels = final_labels(fit, fit.results.get(key=measure.key))
    truth = {item: label for (item, part), label in labels.items() if not part}
    if not truth:
        raise StatsError(f"No item has a label for {measure.key!r} yet. It takes more answers.")
    rows: list[tuple[int, str, bool]] = []
    for system, predicted in item_fields(project, systems).items():
        meant = {text: _label(text, system, measure) for text in set(predicted.values())}
        rows += [
            (item, system, meant[text] == truth[item]) for item, text in predicted.items() if item in truth
        ]
    items, names, correct = zip(*rows, strict=True) if rows else ((), (), ())
    return Ratings.from_columns(
        items, None, names, np.array(correct), outcome="accuracy", question=measure.key
    )


def _label(text: str, system: str, measure: Measure) -> str:
    try:
        return str(find_label(text, [Label(name=name) for name in measure.labels]))
    except AnswerError:
        raise StatsError(
            f"The field {system!r} holds {text[:60]!r}, which is no label of {measure.key!r}. "
            f"The labels are {listing(measure.labels)}."
        ) from None
