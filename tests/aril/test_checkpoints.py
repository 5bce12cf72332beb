import sqlite3
from contextlib import closing

import pytest

from aril.sqlite3.checkpoints import checkpoint

FILL = """
from django.db import connection
from aril.sqlite3.checkpoints import LOG_LIMIT
from tests.support.services import wait_until
from pathlib import Path
run, database = connection.cursor().execute, Path(connection.settings_dict["NAME"])
run("CREATE TABLE filler AS SELECT zeroblob(%s)", [LOG_LIMIT + 4096])
wait_until(lambda: database.stat().st_size > LOG_LIMIT, what="a checkpoint")
wait_until(lambda: run("CREATE TABLE IF NOT EXISTS t (n)") and run("INSERT INTO t VALUES (1)")
           and Path(f"{database}-wal").stat().st_size <= LOG_LIMIT, what="the log to restart")
print(run("PRAGMA wal_autocheckpoint").fetchone()[0], run("PRAGMA integrity_check").fetchone()[0])
"""


def test_the_log_is_kept_short_without_sqlites_own_checkpoints(site):
    site.environment |= {"DATABASE_URL": "", "CELERY_BROKER_URL": ""}
    assert site.python(FILL) == "0 ok"


def test_a_checkpoint_never_runs_beside_a_writer(tmp_path):
    database = tmp_path / "a b?.sqlite3"
    with closing(sqlite3.connect(database, isolation_level=None)) as writer:
        writer.executescript(
            "PRAGMA journal_mode=WAL; CREATE TABLE t AS SELECT zeroblob(100000); BEGIN IMMEDIATE"
        )
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            checkpoint(database)
        assert database.stat().st_size < 100_000
        writer.execute("COMMIT")
        checkpoint(database)
        assert database.stat().st_size > 100_000
