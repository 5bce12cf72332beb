"""Settings under which the site must not be served."""

from collections.abc import Iterator
from ipaddress import ip_address

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

SHORTEST_SECRET = 32
MAKE_ONE = "Make one with: openssl rand -hex 32"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return f".{host}".endswith(".localhost")


def is_local_network(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_private
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".localdomain", ".internal", ".lan"))


def _is_weak(secret: str) -> bool:
    return len(secret) < SHORTEST_SECRET or len(set(secret)) < 8 or secret.startswith("django-insecure")


def dangers(listening_on: str) -> Iterator[str]:
    https, proxied = settings.SITE_URL.startswith("https:"), settings.SECURE_PROXY_SSL_HEADER is not None
    if settings.DEBUG and (proxied or not (is_loopback(settings.SITE_HOST) and is_loopback(listening_on))):
        yield "ARIL_DEBUG shows settings and answers to any visitor. Unset it, or serve on 127.0.0.1 only."
    if _is_weak(settings.SECRET_KEY):
        yield f"ARIL_SECRET_KEY is easy to guess. It needs {SHORTEST_SECRET} random characters. {MAKE_ONE}"
    if settings.METRICS_TOKEN and _is_weak(settings.METRICS_TOKEN):
        yield f"ARIL_METRICS_TOKEN is easy to guess. It needs {SHORTEST_SECRET} random characters. {MAKE_ONE}"
    if "*" in settings.ALLOWED_HOSTS:
        yield "ARIL_OTHER_HOSTS holds `*`. List the names that the site answers to."
    if https and not proxied:
        yield (
            "ARIL_URL begins with https, so a proxy stands in front. Set ARIL_TRUSTED_PROXIES to the number "
            "of proxies, usually 1. Otherwise all visitors would share one address and one rate limit."
        )
    if not (https or is_local_network(settings.SITE_HOST) or settings.ALLOW_PLAIN_HTTP):
        yield (
            f"Passwords and survey answers would travel to {settings.SITE_URL} unencrypted. Put an HTTPS "
            "proxy in front and set ARIL_URL to its address. On a closed network, set ARIL_ALLOW_HTTP=true."
        )


def refuse_unsafe_settings(listening_on: str = "localhost") -> None:
    if found := list(dangers(listening_on)):
        raise ImproperlyConfigured("\n".join(["Aril will not start with these settings.", *found]))
