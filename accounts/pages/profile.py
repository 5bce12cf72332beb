from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.access import UserRequest, signed_in_view
from accounts.forms import NameForm, posted


@signed_in_view
def profile(request: UserRequest) -> HttpResponse:
    user = request.user
    form = NameForm(posted(request), initial={"name": user.name})
    if form.is_valid():
        user.name = form.cleaned_data["name"]
        user.save(update_fields=["name"])
        messages.success(request, "Your name is saved.")
        return redirect(request.path)
    return render(request, "accounts/profile.html", {"form": form, "second_factor": is_mfa_enabled(user)})
