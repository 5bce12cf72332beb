from projects.access import Can
from projects.menus import Tab

TABS = [
    Tab("Survey", "assignment:sample", section="Who took part", position=10),
    Tab("Survey", "surveys:questions", Can.MANAGE, section="Questions", position=20),
    Tab("Survey", "surveys:limits", Can.MANAGE, section="Screening and quotas", position=30),
    Tab("Survey", "surveys:groupings", Can.MANAGE, section="Define groups", position=40),
    Tab("Survey", "surveys:consent", Can.MANAGE, section="Consent and erasure", position=50),
    Tab("Survey", "assignment:people", Can.MANAGE, section="People’s data", position=60),
]
