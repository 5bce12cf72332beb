from projects.menus import Tab

TABS = [
    Tab("Analysis", "analysis:planner", section="Planner", position=10),
    Tab("Analysis", "analysis:plans", section="Recorded plans", position=20),
    Tab("Analysis", "analysis:comparisons", section="Comparisons", position=30),
    Tab("Analysis", "analysis:latest_diagnostics", section="Scale diagnostics", position=40),
    Tab("Analysis", "analysis:latest_report", section="Report", position=50),
]
