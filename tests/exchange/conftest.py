import io

import pytest

from exchange.importing.sources import Given
from exchange.importing.work import ImportOptions
from exchange.imports import Kind, import_file


@pytest.fixture(autouse=True)
def _files_in_a_scratch_folder(settings, tmp_path):
    settings.MEDIA_ROOT = str(tmp_path / "stored")


@pytest.fixture
def bring():
    """bring(project, text, bytes or path, **options): import it, and return the report."""

    def given(content, name):
        if isinstance(content, str | bytes):
            return Given(io.BytesIO(content.encode() if isinstance(content, str) else content), name)
        return Given.at(content)

    def run(project, content, kind=Kind.LABELS, annotators=None, name="labels.csv", **options):
        people = annotators and given(annotators, "people.csv")
        return import_file(
            project, kind, given(content, name), annotators=people, options=ImportOptions(**options), by=None
        )

    return run
