"""A name can give away a system, an answer or a check, so addresses hold it encrypted."""

from functools import cache, lru_cache, partial

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from django.conf import settings
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from projects.definition import Study
from projects.definition.media import media_name
from projects.display import Display
from projects.models import Project
from projects.models.projects import study_with_digest

_PADDED_TO = 64


@cache
def _cipher(secret: str) -> AESSIV:
    # Deterministic, so that browsers can cache a file.
    return AESSIV(salted_hmac("media addresses", "", secret, algorithm="sha256").digest())


def _address(project_id: int, folder: str, study: Study, written: str) -> str:
    name = media_name(written, study).encode()
    padded = name + b"\0" * (_PADDED_TO - len(name) % _PADDED_TO)
    return folder + urlsafe_base64_encode(_cipher(settings.SECRET_KEY).encrypt(padded, [b"%d" % project_id]))


def name_in(token: str, project: Project) -> str | None:
    """The file that the last part of one of this project's addresses stands for."""
    try:
        padded = _cipher(settings.SECRET_KEY).decrypt(urlsafe_base64_decode(token), [b"%d" % project.pk])
    except (InvalidTag, ValueError):
        return None
    return padded.rstrip(b"\0").decode()


def display_of(project: Project, study: Study | None = None) -> Display:
    """How the project's items are drawn, or would be under a `study` that is not saved yet."""
    return (
        _kept(project.pk, project.slug, project.digest)
        if study is None
        else _display(project.pk, project.slug, study)
    )


@lru_cache(maxsize=512)
def _kept(project_id: int, slug: str, digest: str) -> Display:
    return _display(project_id, slug, study_with_digest(digest))


def _display(project_id: int, slug: str, study: Study) -> Display:
    folder = reverse("assignment:media", args=[slug, "-"]).removesuffix("-")
    return Display(study, partial(_address, project_id, folder, study))
