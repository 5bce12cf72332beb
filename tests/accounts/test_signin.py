import re
import time
from multiprocessing import get_context

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.db import connections
from django.test import Client

from accounts.people import recover
from tests.support.people import PASSWORD, with_token

LOGIN = "/accounts/login/"
NEW = {"password1": "another long phrase", "password2": "another long phrase"}


def sign_in(client, password=PASSWORD):
    return client.post(LOGIN, {"login": "Owner@example.org", "password": password})


def is_in(client):
    return client.get("/api/me/").status_code == 200


def test_a_reset_by_mail_changes_the_password_and_ends_sessions_and_tokens(
    owner, owner_client, settings, mailoutbox
):
    settings.MAIL_IS_SET_UP = True
    client, script = Client(), with_token(owner)
    replies = [
        client.post("/accounts/password/reset/", {"email": email})["Location"]
        for email in (owner.email, "x@example.org")
    ]
    assert replies[0] == replies[1]
    (mail,) = mailoutbox
    link = re.search(r"http\S+/key/\S+", mail.body)[0]
    client.post(client.get(link)["Location"], NEW)
    assert not is_in(owner_client)
    assert not is_in(script)
    sign_in(client, NEW["password1"])
    assert is_in(client)


def test_with_no_mail_server_the_reset_page_says_what_to_do(db, client):
    assert "aril admin reset" in client.get("/accounts/password/reset/").text


def test_a_second_factor_is_asked_for_until_the_operator_removes_it(owner):
    client = Client()
    sign_in(client)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = re.search(r'id="secret">(\w+)', client.get("/accounts/2fa/totp/activate/").text)[1]
    now = int(time.time()) // 30
    client.post("/accounts/2fa/totp/activate/", {"code": format_hotp_value(hotp_value(secret, now))})
    assert client.get("/accounts/2fa/recovery-codes/").status_code == 200
    client = Client()
    asked = sign_in(client)["Location"]
    client.post(asked, {"code": "000000"})
    assert not is_in(client)
    client.post(asked, {"code": format_hotp_value(hotp_value(secret, now + 1))})
    assert is_in(client)
    client = Client()
    owner.refresh_from_db()
    client.post(client.get(recover(owner, without_second_factor=True))["Location"], NEW)
    sign_in(client, NEW["password1"])
    assert is_in(client)


def test_failed_attempts_count_across_processes(transactional_db, owner):
    connections.close_all()
    for _ in range(5):
        child = get_context("fork").Process(target=sign_in, args=(Client(), "wrong"))
        child.start()
        child.join()
    assert "Too many failed" in sign_in(Client()).text


def test_a_reset_link_proves_the_address_and_ends_tokens_even_in_a_signed_in_browser(owner, owner_client):
    script = with_token(owner)
    owner.refresh_from_db()
    owner_client.post(owner_client.get(recover(owner, without_second_factor=False))["Location"], NEW)
    assert not is_in(script)
    assert owner.emailaddress_set.get().verified
