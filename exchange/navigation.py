from accounts.rules import Can
from projects.menus import Tab

TABS = [
    Tab("Data", "exchange:imports", Can.MANAGE, section="Import", position=50),
    Tab("Data", "exchange:exports", Can.EXPORT, section="Export", position=60),
]
