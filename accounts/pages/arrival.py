"""The two ways to an account: the first admin's link, and an invitation."""

from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from accounts import first_admin, invitations
from accounts.forms import FirstAdminForm, NewAccountForm, posted, showing_refusal
from accounts.models import User
from accounts.people import create_account
from accounts.rules import Audience, declare


def sign_in(request: HttpRequest, user: User) -> HttpResponse:
    response: HttpResponse = perform_login(request, user)
    return response


@declare(Audience.PUBLIC)
@never_cache
@sensitive_post_parameters("password")
def first_account(request: HttpRequest, key: str) -> HttpResponse:
    if not first_admin.opens(key):
        return render(request, "accounts/spent_link.html", status=404)
    form = FirstAdminForm(posted(request))
    if form.is_valid():
        with showing_refusal(request):
            given = form.cleaned_data
            user = first_admin.create_first_admin(
                given["email"], given["password"], name=given["name"], institution_name=given["institution"]
            )
            return sign_in(request, user)
    return render(request, "accounts/first_admin.html", {"form": form})


@declare(Audience.PUBLIC)
@never_cache
@sensitive_post_parameters("password")
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    offer = invitations.find(secret)
    if offer is None:
        return render(request, "accounts/spent_link.html", status=404)
    has_account = User.objects.filter(email=offer.email).exists()
    form = NewAccountForm(posted(request))
    with showing_refusal(request):
        if request.method == "POST" and isinstance(request.user, User):
            invitations.accept(offer, request.user)
            messages.success(request, f"You have joined {offer.project or offer.institution}.")
            return redirect(settings.LOGIN_REDIRECT_URL)
        if not has_account and form.is_valid():
            with transaction.atomic():
                name, password = form.cleaned_data["name"], form.cleaned_data["password"]
                user = create_account(offer.email, password, name=name, verified=offer.mailed)
                invitations.accept(offer, user)
            return sign_in(request, user)
    context = {"invitation": offer, "form": form, "has_account": has_account}
    return render(request, "accounts/invitation.html", context)
