class Refusal(ValueError):
    """An action that may not be done as things stand. Its message is for users, and nothing was changed."""

    code = "refused"

    def __init__(self, *reasons: str) -> None:
        super().__init__(" ".join(reasons))
        self.reasons = reasons
