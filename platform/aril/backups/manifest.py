"""What a backup says about itself."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

MANIFEST, SECRET_KEY, MEDIA = "manifest.json", "secret_key", "media/"


class BackupError(Exception):
    """The message is for the operator."""


class TableEntry(BaseModel):
    columns: list[str]
    rows: int
    # The highest id ever given out. Reusing one would give a newcomer what was meant for a deleted row.
    last_id: int | None


class Manifest(BaseModel):
    format: Literal["aril-backup-1"]
    made_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, TableEntry]
    files: int

    @property
    def summary(self) -> str:
        projects, answers = (self.tables[name].rows for name in ("projects_project", "assignment_answer"))
        return f"projects: {projects:,}, answers: {answers:,}, files: {self.files:,}"


def member_of(table: str) -> str:
    return f"tables/{table}.jsonl"
