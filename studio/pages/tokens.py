from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts.access import UserRequest, signed_in_view
from accounts.forms import TokenForm, chosen, posted, showing_refusal
from accounts.tokens import create_token, revoke_token
from projects.access import projects_of


@signed_in_view
@never_cache
def tokens(request: UserRequest) -> HttpResponse:
    user, secret = request.user, ""
    if posted(request, "revoke"):
        revoke_token(chosen(user.tokens.live(), request), by=user)
        messages.success(request, "The token is revoked.")
        return redirect(request.path)
    projects = dict(projects_of(user).filter(deleted_at=None).order_by("slug").values_list("slug", "pk"))
    form = TokenForm(posted(request))
    form.fields["project"] = forms.CharField(
        label="Only for this project",
        required=False,
        help_text="Its address. Leave it empty for all of yours.",
    )
    if form.is_valid():
        given = form.cleaned_data
        if (slug := given.pop("project")) and slug not in projects:
            form.add_error("project", "You have no project at this address.")
        else:
            with showing_refusal(request):
                _, secret = create_token(user, **given, project_id=projects.get(slug))
    rows = user.tokens.live().select_related("project").order_by("-pk")
    return render(request, "studio/tokens.html", {"form": form, "secret": secret, "tokens": rows})
