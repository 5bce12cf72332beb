import re
from io import BytesIO

import pytest

from projects.media import (
    MediaError,
    copy_media,
    delete_media,
    display_of,
    open_media,
    save_media,
    stored_names,
)
from tests.support.studies import client_of, enrol

SOUND = bytes(range(200))
NAME = "system-a/clip.wav"


@pytest.fixture
def make_audio(make_project, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path

    def make(**keys):
        fields = [{"key": "text", "type": "audio"}]
        items = [{"id": "1", "text": f"/media/{NAME}"}]
        project = make_project(items=items, instance_display={"fields": fields}, **keys)
        save_media(project, NAME, BytesIO(SOUND))
        return project, re.search(r'src="(.*?)"', display_of(project).render(project.items.get()))[1]

    return make


def test_only_the_projects_people_get_its_media(make_audio, client, owner_client):
    (project, address), (other, other_address) = make_audio(), make_audio()
    annotator = client_of(enrol(project))
    for insider in (annotator, owner_client):
        response = insider.get(address)
        assert (response.getvalue(), response["Content-Type"]) == (SOUND, "audio/wav")
        assert "clip" not in address + str(response.headers)
        assert "sandbox" in response["Content-Security-Policy"]
    borrowed = other_address.replace(other.slug, project.slug)
    refused = [
        client.get(address),
        client_of(enrol(other)).get(address),
        annotator.get(borrowed),
        annotator.get(address[:-3]),
    ]
    assert [response.status_code for response in refused] == [404] * 4


@pytest.mark.parametrize(
    ("asked", "first", "last"), [("10-19", 10, 19), ("190-", 190, 199), ("-5", 195, 199), ("0-999", 0, 199)]
)
def test_players_can_seek(make_audio, owner_client, asked, first, last):
    response = owner_client.get(make_audio()[1], headers={"Range": f"bytes={asked}"})
    assert (response.status_code, response["Content-Range"]) == (206, f"bytes {first}-{last}/200")
    assert response.content == SOUND[first : last + 1]


def test_a_range_past_the_end(make_audio, owner_client):
    assert owner_client.get(make_audio()[1], headers={"Range": "bytes=200-"}).status_code == 416


def test_a_file_that_people_may_have_judged_is_not_replaced(make_audio):
    (project, _), (draft, _) = make_audio(), make_audio(status="draft")
    assert not save_media(project, NAME, BytesIO(SOUND))
    with pytest.raises(MediaError, match="another name"):
        save_media(project, NAME, BytesIO(b"other"))
    assert save_media(draft, NAME, BytesIO(b"other"))
    with open_media(draft, NAME) as file:
        assert file.read() == b"other"


def test_a_name_cannot_leave_the_project_or_be_a_page(make_audio):
    project, _ = make_audio()
    save_media(project, "../../../up.png", BytesIO(SOUND))
    assert list(stored_names(project)) == ["up.png", NAME]
    for name in ("page.html", "a\0.png", f"{NAME}/inside.png"):
        with pytest.raises(MediaError):
            save_media(project, name, BytesIO(SOUND))


def test_media_is_copied_and_deleted_by_project(make_audio, make_project):
    project, copy = make_audio()[0], make_project()
    copy_media(project, copy)
    delete_media(project)
    assert (list(stored_names(project)), list(stored_names(copy))) == ([], [NAME])
