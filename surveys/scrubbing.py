"""Removing deleted rows from the database's files, where a plain DELETE leaves them readable."""

from django.db import OperationalError, connection, transaction

from surveys import privacy

# Annotators queue behind these locks, so it is better to give up and try again later.
PATIENCE_MS = 1000


def scrub() -> bool:
    """False if something else was using the tables."""
    privacy.discover()
    tables = [
        connection.ops.quote_name(m._meta.db_table) for m, rule in privacy.RULES.items() if rule.rewrite
    ]
    return _scrub_sqlite(tables) if connection.vendor == "sqlite" else _scrub_postgresql(tables)


def _scrub_sqlite(tables: list[str]) -> bool:
    # secure_delete zeroes a deleted row, but not copies that page splits left behind. Emptying a table zeroes
    # all its pages, and unlike VACUUM it does not hold up the site while millions of labels are copied.
    connection.ensure_connection()
    database = connection.connection
    database.execute("PRAGMA temp_store = MEMORY")
    with connection.constraint_checks_disabled():
        for table in tables:
            with transaction.atomic():
                database.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
                database.execute(f"DELETE FROM {table}")
                database.execute(f"INSERT INTO {table} SELECT * FROM kept")
                database.execute("DROP TABLE kept")
    database.execute("PRAGMA temp_store = DEFAULT")
    usual = database.execute("PRAGMA busy_timeout").fetchone()[0]
    database.execute(f"PRAGMA busy_timeout = {PATIENCE_MS}")
    try:
        return not database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        database.execute(f"PRAGMA busy_timeout = {usual}")


def _scrub_postgresql(tables: list[str]) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SET lock_timeout = {PATIENCE_MS}")
        try:
            for table in tables:
                # ANALYZE replaces the sample of values that the planner keeps.
                cursor.execute(f"VACUUM (FULL, ANALYZE) {table}")
        except OperationalError:
            return False
        finally:
            cursor.execute("RESET lock_timeout")
    return True
