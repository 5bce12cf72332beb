"""Items that show how one person's labels stand against the results."""

from dataclasses import dataclass

from aggregation.models import ItemResult
from aggregation.pages.showing import Shown
from aggregation.reading import current_results
from assignment.models import Enrolment
from projects.models import Item

LOOKED_AT = 60
SHOWN = 5
MOST_MEASURES = 6


@dataclass(frozen=True)
class Example:
    shown: Shown
    said: str
    # How far their answer is from honest opinion on the item, from 0 to 1.
    distance: float


def _distance(one: Shown, value: object) -> float:
    detail, labels = one.row.detail, one.result.labels
    if one.result.kind == "interval":
        edges = one.result.summary["scores"]["edges"]
        return min(1.0, abs(float(str(value)) - float(detail["score"][0])) / (edges[-1] - edges[0]))
    opinion: dict[object, float] = dict(zip(one.names, detail["soft"], strict=True))
    if one.result.kind == "ordinal" and value in labels:
        steps = sum(share * abs(labels.index(name) - labels.index(value)) for name, share in opinion.items())
        return float(steps / max(len(labels) - 1, 1))
    return 1 - opinion.get(value, 0) if value != one.row.label else 0


def examples_of(person: Enrolment) -> list[Example]:
    """From a sample of their answers, those furthest from the others'.

    Items that divide groups are left out: they are no mistakes, and they would give away the person's group.
    """
    project = person.project
    fitted = current_results(project).filter(kind__in=["nominal", "ordinal", "pair", "interval"], waiting="")
    results = {result.pk: result for result in fitted.defer("groups", "sensitive")[:MOST_MEASURES]}
    given = person.answers.given().filter(kind=Item.Kind.DATA).select_related("item").order_by("-item_id")
    answers = {answer.item_id: answer for answer in given[:LOOKED_AT]}
    examples: dict[int, Example] = {}
    for row in ItemResult.objects.filter(result__in=results, item__in=answers).exclude(status="divided"):
        result, answer = results[row.result_id], answers[row.item_id]
        row.item = answer.item
        for seen in project.study.form.observe(answer.values, answer.item):
            if (seen.measure, seen.part) == (result.key, row.part):
                one = Shown(result, row, None, with_groups=False)
                said = f"{seen.value:g}" if isinstance(seen.value, float) else str(seen.value)
                example = Example(one, said, _distance(one, seen.value))
                if example.distance > getattr(examples.get(row.item_id), "distance", 0.25):
                    examples[row.item_id] = example
    return sorted(examples.values(), key=lambda example: -example.distance)[:SHOWN]
