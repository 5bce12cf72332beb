"""Apps, pages, languages and the rules that browsers are told to keep."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF

from aril.settings.api import API_APPS
from aril.settings.home import env, stored_secret_key
from aril.settings.signin import SIGNIN_APPS

django_stubs_ext.monkeypatch()

_package = Path(__file__).resolve().parent.parent
# A wheel holds the templates and static files inside the package; a checkout holds them at its top.
_assets = _package if (_package / "templates").is_dir() else _package.parent.parent

DEBUG = env.bool("ARIL_DEBUG", default=False)
SECRET_KEY = env.str("ARIL_SECRET_KEY", default="") or stored_secret_key()

# Where people reach the site. Commands and mail build their links from it.
SITE_URL = env.str("ARIL_URL", default="http://127.0.0.1:8000").rstrip("/")
_site = urlsplit(SITE_URL)
ALLOWED_HOSTS = [_site.hostname, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [f"{_site.scheme}://{_site.netloc}"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _site.scheme == "https"

INSTALLED_APPS = [
    "accounts",
    "jobs",
    "projects",
    "surveys",
    "assignment",
    "aggregation",
    "moderation",
    "analysis",
    "exchange",
    "studio",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    *SIGNIN_APPS,
    *API_APPS,
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "aril.middleware.CompressText",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

ROOT_URLCONF = "aril.urls"
CSRF_FAILURE_VIEW = "aril.error_pages.expired_form"
WSGI_APPLICATION = "aril.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "projects.menus.menus",
            ]
        },
    }
]

STATIC_URL = "static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 600

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ar", "العربية"), ("hi", "हिन्दी")]
LOCALE_PATHS = [_package / "locale"]
TIME_ZONE = "UTC"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "object-src": [NONE],
        "frame-ancestors": [NONE],
    }
}
