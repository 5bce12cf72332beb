"""Rows in and out of either database, as lists of numbers and text. Nothing here holds a whole table."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import AutoField, Model

Row = Sequence[Any]

# Values are written as SQLite keeps them, which PostgreSQL can read too.
_FROM_POSTGRESQL = {
    "BinaryField": "encode({}, 'hex')",
    "BooleanField": "{}::int",
    "DateField": "{}::text",
    "DateTimeField": "replace(to_char({}, 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')",
    "JSONField": "{}::text",
}
_FROM_SQLITE = {"BinaryField": "CASE WHEN {0} IS NOT NULL THEN hex({0}) END"}


def on_sqlite() -> bool:
    return connection.vendor == "sqlite"


class Table:
    def __init__(self, model: type[Model]) -> None:
        self.name, self.key = model._meta.db_table, model._meta.pk
        self.types = {str(field.column): field.get_internal_type() for field in model._meta.concrete_fields}
        self.quoted = connection.ops.quote_name(self.name)

    def rows(self) -> Iterator[list[Row]]:
        # The unary plus keeps SQLite's driver from turning text into dates.
        spelling, plain = (_FROM_SQLITE, "+{}") if on_sqlite() else (_FROM_POSTGRESQL, "{}")
        columns = (spelling.get(kind, plain).format(f'"{column}"') for column, kind in self.types.items())
        at_once = 1 if "BinaryField" in self.types.values() else 500
        with connection.chunked_cursor() as cursor:
            cursor.execute(f"SELECT {', '.join(columns)} FROM {self.quoted}")
            while batch := cursor.fetchmany(at_once):
                yield batch

    def fill(self, columns: Sequence[str], rows: Iterable[Row]) -> None:
        kinds = [self.types[column] for column in columns]
        if "BinaryField" in kinds:
            rows = (list(map(_with_bytes, kinds, row)) for row in rows)
        target = f"{self.quoted} ({', '.join(map(connection.ops.quote_name, columns))})"
        with connection.cursor() as cursor, connection.wrap_database_errors:
            cursor.execute(f"DELETE FROM {self.quoted}")
            if on_sqlite():
                marks = ", ".join("?" * len(columns))
                connection.connection.executemany(f"INSERT INTO {target} VALUES ({marks})", rows)
            else:
                with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                    for row in rows:
                        copy.write_row(row)

    def last_id(self) -> int | None:
        if not isinstance(self.key, AutoField):
            return None
        if on_sqlite():
            return _value("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", self.name)
        return _value("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", *self._sequence)

    def continue_after(self, last_id: int | None) -> None:
        if not isinstance(self.key, AutoField):
            return
        highest = max(last_id or 0, _value(f'SELECT max("{self.key.column}") FROM {self.quoted}') or 0)
        with connection.cursor() as cursor:
            if on_sqlite():
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [self.name])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [self.name, highest])
            elif highest:
                cursor.execute(
                    "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*self._sequence, highest]
                )

    def count(self) -> int:
        return _value(f"SELECT count(*) FROM {self.quoted}") or 0

    @property
    def _sequence(self) -> tuple[str, str]:
        return self.quoted, str(self.key.column)


def _with_bytes(kind: str, value: Any) -> Any:
    return bytes.fromhex(value) if kind == "BinaryField" and value is not None else value


def _value(query: str, *params: str) -> int | None:
    with connection.cursor() as cursor:
        cursor.execute(query, params)
        value: int | None = cursor.fetchone()[0]
    return value


def tables_after(migrations: Iterable[tuple[str, str]]) -> list[Table]:
    """The tables as these migrations left them, which need not be as today's models have them."""
    loader = MigrationLoader(None)
    nodes = [node for node in migrations if node in loader.graph.nodes]
    apps = loader.graph.make_state(nodes, real_apps=loader.unmigrated_apps).apps
    return [Table(model) for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


@contextmanager
def snapshot() -> Iterator[None]:
    """One moment's view of every table, which holds up no writer."""
    if on_sqlite():
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock.
        try:
            yield
        finally:
            connection.connection.rollback()
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


@contextmanager
def references_checked_afterwards(tables: Sequence[Table]) -> Iterator[None]:
    """PostgreSQL would otherwise keep a pending check for every row in memory, and run them one by one."""
    if on_sqlite():
        yield
        connection.check_constraints()
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid)"
            " FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
            [[table.quoted for table in tables]],
        )
        references = cursor.fetchall()
        for table, name, _ in references:
            cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        yield
        cursor.execute(f"ANALYZE {', '.join(table.quoted for table in tables)}")
        for table, name, definition in references:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")
