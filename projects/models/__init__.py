from projects.models.items import Item
from projects.models.projects import Definition, Project, ProjectMember

__all__ = ["Definition", "Item", "Project", "ProjectMember"]
