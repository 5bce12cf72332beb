from projects.access import Can
from projects.menus import Tab

TABS = [
    Tab("Annotators", "moderation:annotators"),
    Tab("Moderation", "moderation:queue", Can.MODERATE, section="Queue", position=10),
    Tab("Moderation", "moderation:history", Can.MODERATE, section="History", position=20),
]
