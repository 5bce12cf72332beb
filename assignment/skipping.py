"""The reasons for which an item can be skipped or reported."""

from dataclasses import dataclass

from django.utils.translation import gettext, gettext_noop

LONGEST_NOTE = 1000


@dataclass(frozen=True)
class Reason:
    action: str
    text: str
    report: bool = False

    @property
    def label(self) -> str:
        return gettext(self.text)

    def with_note(self, note: str) -> str:
        """What is stored: in English whatever the page's language, so that reasons can be counted."""
        note = " ".join(note.replace("\0", "").split())[:LONGEST_NOTE]
        return f"{self.text}: {note}" if note else self.text


REASONS = {
    reason.action: reason
    for reason in (
        Reason("skip-unsure", gettext_noop("I cannot judge it")),
        Reason("skip-upsetting", gettext_noop("I would rather not see it")),
        Reason("report-broken", gettext_noop("It is broken, empty or in the wrong language"), report=True),
        Reason("report-harmful", gettext_noop("It has personal details or illegal content"), report=True),
        Reason("report-other", gettext_noop("Something else is wrong"), report=True),
    )
}
