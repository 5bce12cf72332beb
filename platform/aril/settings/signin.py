"""How staff sign in, and how Aril sends them mail."""

from typing import Any

from aril.settings.home import env

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
SIGNIN_APPS = ["allauth", "allauth.account", "allauth.mfa", "allauth.socialaccount"]
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "studio:home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 24 * 3600

ACCOUNT_ADAPTER = "accounts.adapters.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
# Accounts come only from invitations, which name the address.
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Aril] "
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_ISSUER = "Aril"
MFA_TOTP_TOLERANCE = 1

# allauth counts attempts in the default cache, so every process must share it. It is never culled, only
# cleared of expired entries, or a flood of new keys would reset the counts.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "accounts_cacheentry",
        "OPTIONS": {"MAX_ENTRIES": 10**9},
    }
}

# How many reverse proxies stand in front. With none, anyone could have written the forwarding headers.
ALLAUTH_TRUSTED_PROXY_COUNT = env.int("ARIL_TRUSTED_PROXIES", default=0)
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if ALLAUTH_TRUSTED_PROXY_COUNT else None
ACCOUNT_DEFAULT_HTTP_PROTOCOL = "https" if env.str("ARIL_URL", default="").startswith("https") else "http"

MAIL_IS_SET_UP = bool(env.str("ARIL_EMAIL_URL", default=""))
_mail: dict[str, Any] = env.email_url_config(env.str("ARIL_EMAIL_URL", default="") or "dummymail://")
EMAIL_BACKEND = _mail["EMAIL_BACKEND"]
EMAIL_HOST, EMAIL_PORT = _mail["EMAIL_HOST"] or "localhost", _mail["EMAIL_PORT"] or 25
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail["EMAIL_HOST_USER"] or "", _mail["EMAIL_HOST_PASSWORD"] or ""
EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.get("EMAIL_USE_TLS", False), _mail.get("EMAIL_USE_SSL", False)
EMAIL_TIMEOUT = 10
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa", *(["code"] if MAIL_IS_SET_UP else [])]
DEFAULT_FROM_EMAIL = env.str("ARIL_EMAIL_FROM", default="Aril <aril@localhost>")

SOCIALACCOUNT_ADAPTER = "accounts.adapters.SingleSignOnAdapter"
SOCIALACCOUNT_EMAIL_AUTHENTICATION = SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True
SOCIALACCOUNT_PROVIDERS: dict[str, Any] = {}
SIGNIN_APPS.append("allauth.socialaccount.providers.openid_connect")
if env.str("ARIL_OIDC_ISSUER", default=""):
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {
        "OAUTH_PKCE_ENABLED": True,
        "APP": {
            "provider_id": "sso",
            "name": env.str("ARIL_OIDC_NAME", default="single sign-on"),
            "client_id": env.str("ARIL_OIDC_CLIENT_ID"),
            "secret": env.str("ARIL_OIDC_SECRET"),
            "settings": {
                "server_url": env.str("ARIL_OIDC_ISSUER"),
                "verified_email": env.list("ARIL_OIDC_EMAIL_DOMAINS", default=[]) or None,
            },
        },
    }
