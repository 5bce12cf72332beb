"""What people agree to."""

from hashlib import sha256

from projects.definition import Study


def digest_of(study: Study) -> str:
    """Names the consent text. Blank if the study has none."""
    pages = study.pages("consent")
    return sha256("".join(page.model_dump_json() for page in pages).encode()).hexdigest() if pages else ""
