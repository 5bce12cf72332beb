from io import BytesIO

import pytest

from exchange.imports import Given, Kind, import_file
from surveys.groups import groups_by
from surveys.reading import read_backgrounds
from tests.support.studies import enrol
from tests.surveys.studies import PHASES

pytestmark = pytest.mark.django_db

PROLIFIC = """Submission id,Participant id,Status,Time taken,Language,Age,Sex
s1,a,APPROVED,300,hindi,31,Female
s2,b,APPROVED,310,Prefer not to say,DATA_EXPIRED,Prefer not to say
s3,c,RETURNED,,CONSENT_REVOKED,CONSENT_REVOKED,CONSENT_REVOKED
s4,stranger,RETURNED,,Welsh,40,Male
"""


def test_prolifics_export(make_project):
    project = make_project(phases=PHASES)
    a, b, _ = (enrol(project, name).respondent_id for name in "abc")
    import_file(project, Kind.ANNOTATORS, Given(BytesIO(PROLIFIC.encode()), "prolific.csv"), by=None)
    assert read_backgrounds(project) == {
        a: {"language": "Hindi", "Age": "31", "Sex": "Female"},
        b: {"language": "Prefer not to say", "Sex": "Prefer not to say"},
    }
    assert [groups_by(project, name).of for name in ("language", "Sex")] == [{a: "Hindi"}, {a: "Female"}]
