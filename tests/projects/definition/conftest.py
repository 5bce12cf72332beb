from textwrap import dedent

import pytest

from projects.definition import StudyFileError, load_study

START = """\
annotation_task_name: Tone
data_files: [items.csv]
annotation_schemes:
  - annotation_type: radio
    name: tone
    description: What is its tone?
    labels: [kind, rude]
"""


@pytest.fixture
def write(tmp_path):
    """write(more, files): a study of seven lines, then `more` from line 8, in a folder with these files."""

    def write_study(more="", files=None, *, start=START, name="study.yaml"):
        folder = tmp_path / "project"
        for file, text in {
            "items.csv": "id,text\n1,Hello\n",
            name: start + dedent(more),
            **(files or {}),
        }.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(text if isinstance(text, bytes) else text.encode())
        return folder / name

    return write_study


@pytest.fixture
def mistakes(write):
    def mistakes_in(*arguments, **options):
        with pytest.raises(StudyFileError) as refused:
            load_study(write(*arguments, **options))
        return [str(problem) for problem in refused.value.problems]

    return mistakes_in
