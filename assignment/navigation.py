from projects.access import Can
from projects.menus import Tab

TABS = [Tab("Recruit", "assignment:recruit", Can.MANAGE)]
