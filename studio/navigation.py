from accounts.models import User
from projects.access import Can
from projects.menus import Page, Tab


def is_admin(user: User) -> bool:
    return user.memberships.filter(role="admin").exists()


PAGES = [
    Page("Projects", "studio:home", position=0),
    Page("Institution", "institutions", is_admin, position=80),
    Page("Site", "site", lambda user: user.is_operator, position=90),
]
ACCOUNT_PAGES = [
    Page("Your account", "profile"),
    Page("API tokens", "studio:tokens"),
    Page("API reference", "api:reference"),
]
TABS = [
    Tab("Data", "studio:items", section="Items", position=10),
    Tab("Data", "studio:answers", section="Answers", position=20),
    Tab("Data", "studio:jobs", section="Jobs", position=90),
    Tab("Settings", "studio:settings", Can.MANAGE),
]
