from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from assignment.flow import STOPPED
from assignment.identity import Annotator
from assignment.models import Enrolment
from assignment.pages.access import annotator_view, onward
from moderation import pausing
from moderation.actions import LONGEST_TEXT


@require_POST
@annotator_view(STOPPED)
def reply(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    person = annotator.enrolment
    text = request.POST.get("text", "").replace("\0", "").replace("\r\n", "\n").strip()[:LONGEST_TEXT]
    if text and person.status == Enrolment.Status.PAUSED and not pausing.reply(person, text):
        messages.error(
            request,
            gettext("This was not sent, because you have written many times. Please wait for an answer."),
        )
    return onward(request, person)
