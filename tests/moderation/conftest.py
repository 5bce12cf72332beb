import pytest

from aggregation.reading import fit_now
from tests.support import crowds


@pytest.fixture
def fitted(make_project):
    """(project, people, crowd), with a majority, a minority and two random clickers."""
    study = crowds.divided_study(make_project)
    fit_now(study[0])
    return study
