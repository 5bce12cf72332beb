from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages

from accounts.errors import Refusal
from projects import charts
from projects.access import StaffRequest
from surveys.editing import Edit
from surveys.totals import Totals


def edited_version(request: StaffRequest) -> int:
    """A form with no version counts as out of date."""
    return number_in(request.POST.get("version"), otherwise=0)


def number_in(text: str | None, *, otherwise: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else otherwise


def saved(
    request: StaffRequest, change: Callable[[Edit], Any], done: str, form: forms.BaseForm | None = None
) -> bool:
    """Make the change, and tell the user how it went: on the form if there is one."""
    try:
        edit = Edit(request.project)
        change(edit)
        edit.save(by=request.user, version=edited_version(request))
    except Refusal as refusal:
        for reason in refusal.reasons:
            if form is None:
                messages.error(request, reason)
            else:
                form.add_error(None, reason)
        return False
    messages.success(request, done)
    return True


def chart_of(totals: Totals) -> charts.Chart:
    bars = [
        charts.Bar(name, n, note=f"about {n:,}" if totals.approximate else "")
        for name, n in totals.counts.items()
    ]
    return charts.bars(totals.title, bars, value_label="People", spec=",", maximum=totals.people)
