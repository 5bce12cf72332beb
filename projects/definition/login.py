"""How annotators join, and the codes that they leave with."""

from typing import Any, Literal
from urllib.parse import quote

from pydantic import AliasChoices, Field

from projects.definition.source import Source
from projects.schema import Reader, Section, is_on, placed

Outcome = Literal["completed", "no_consent", "screened_out", "failed_checks"]

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"


class Login(Section):
    """How annotators are told apart."""

    type: Literal["none", "password", "url_direct", "prolific", "mturk"] = Field(
        "none",
        description="With `url_direct`, `prolific` or `mturk`, everyone must bring an id. "
        "Otherwise those who bring none are given one.",
    )
    url_argument: str = Field(
        "PROLIFIC_PID", pattern=r"^[\w.-]{1,60}$", description="The URL parameter that holds their id."
    )
    return_url: str = Field(
        "",
        pattern=r"^(https?://\S+)?$",
        description="Where people go afterwards; `{code}` stands for their code. Prolific's is built in.",
    )

    @classmethod
    def reshape(cls, data: Any, reader: Reader | None) -> Any:
        if isinstance(data, dict) and data.get("type") == "mturk":
            data.setdefault("url_argument", "workerId")
        if isinstance(data, dict) and data.get("type") == "standard":
            data["type"] = "password"
        return data

    @property
    def needs_id(self) -> bool:
        return self.type in ("url_direct", "prolific", "mturk")

    @property
    def is_prolific(self) -> bool:
        return self.type == "prolific" or (self.needs_id and self.url_argument == "PROLIFIC_PID")


class ExitCodes(Section):
    """Codes for people who leave early. They never get the completion code."""

    no_consent: str = Field("", description="For people who do not consent.")
    screened_out: str = Field("", description="For people whom screening or a quota turns away.")
    failed_checks: str = Field(
        "",
        validation_alias=AliasChoices("failed_checks", "failed_code"),
        description="For people who fail training or attention checks.",
    )


class LoginSettings(Section):
    login: Login = Field(default_factory=Login, description="How annotators are told apart.")
    completion_code: str = Field("", description="Shown to people who finish.")
    exit_codes: ExitCodes = Field(default_factory=ExitCodes, description="Shown to people who leave early.")

    def code_for(self, outcome: Outcome) -> str:
        return self.completion_code if outcome == "completed" else str(getattr(self.exit_codes, outcome))

    def return_url_for(self, code: str) -> str:
        template = self.login.return_url or (PROLIFIC_RETURN if self.login.is_prolific else "")
        return template.replace("{code}", quote(code, safe="")) if code or "{code}" not in template else ""


def read_login(data: dict[str, Any], source: Source) -> None:
    _read_platform(data, source)
    _read_accounts(data, source)


def _read_platform(data: dict[str, Any], source: Source) -> None:
    crowd = source.block(data, "crowdsourcing")
    older, newer = source.block(data, "prolific"), source.block(crowd, "prolific")
    completion = source.block(newer, "completion")
    codes = [data.get("completion_code"), completion.pop("code", None), older.pop("completion_code", None)]
    data["completion_code"] = next(filter(None, codes), None)
    if failed := completion.pop("failed_code", None):
        own = source.block(data, "exit_codes")
        data["exit_codes"] = placed({"failed_checks": failed} | own, own)
    if crowd.get("provider") in ("prolific", "mturk"):
        data.setdefault("login", {"type": crowd.pop("provider")})
    data.pop("auto_redirect_delay", None)
    for block in (crowd, older, newer, completion):
        source.not_applied(block, "token")


def _read_accounts(data: dict[str, Any], source: Source) -> None:
    """Potato's own accounts are about its server. Only a limit on who may take part is worth a notice."""
    users = source.block(data, "user_config")
    for key in ("require_password", "require_no_password"):
        data.pop(key, None)
    if (method := source.block(data, "authentication").get("method")) in ("oauth", "saml", "clerk"):
        source.notice(
            method, f"Sign-in by {method} is not applied. Annotators join by a link or an invitation."
        )
    if not is_on(users.get("allow_all_users", True)):
        message = "The list of allowed users is not applied. Send invitations instead of the shared link."
        source.notice(users, message)
