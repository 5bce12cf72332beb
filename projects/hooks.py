from projects.media import copy_media, delete_media
from projects.models import Project


def cloned(source: Project, copy: Project) -> None:
    copy_media(source, copy)


def purge(project: Project) -> None:
    delete_media(project)
