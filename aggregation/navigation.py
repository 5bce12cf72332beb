from projects.access import Can
from projects.menus import Tab

TABS = [
    Tab("Overview", "aggregation:overview"),
    Tab("Items", "aggregation:items", section="Items", position=10),
    Tab("Items", "aggregation:question", section="Questions", position=20),
    Tab("Items", "aggregation:adjudicate", Can.MODERATE, section="Adjudicate", position=30),
    Tab("Items", "aggregation:fits", section="Fits", position=40),
    Tab("Groups", "aggregation:groups"),
]
