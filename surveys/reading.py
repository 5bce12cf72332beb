"""Each person's answers, with the parts of the survey put together."""

from django.db.models import QuerySet

from projects.models import Project
from projects.questions import Answer
from surveys.models import Response


def merged(responses: QuerySet[Response]) -> dict[int, Answer]:
    found: dict[int, Answer] = {}
    for respondent, part, answers in responses.values_list("respondent_id", "part", "answers"):
        known = found.get(respondent, {})
        # A person's own answer outranks an imported one.
        found[respondent] = answers | known if part == Response.Part.IMPORTED else known | answers
    return found


def read_backgrounds(project: Project) -> dict[int, Answer]:
    """{respondent id: {question or column: value}}, for everyone who has any."""
    return {
        who: answers for who, answers in merged(Response.objects.filter(project=project)).items() if answers
    }


def answers_of(respondent_id: int) -> Answer:
    return merged(Response.objects.filter(respondent_id=respondent_id)).get(respondent_id, {})
