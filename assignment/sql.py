"""Plain SQL for saving an answer, where building a query costs the ORM more than running it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import connection, connections
from django.db.models import Field, Model

M = TypeVar("M", bound=Model)
Params = Sequence[Any] | Mapping[str, Any]


def execute(sql: str, params: Params) -> int:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return int(cursor.rowcount)


def first_row(sql: str, params: Params) -> tuple[Any, ...] | None:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        rows = cursor.fetchall()
    return rows[0] if rows else None


def row_lock(clause: str = "FOR NO KEY UPDATE") -> str:
    """SQLite needs none: there a transaction locks the whole database."""
    return clause if connection.features.has_select_for_update else ""


@cache
def _fields(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    return {field.attname: field for field in model._meta.concrete_fields}


@cache
def columns(model: type[Model], alias: str) -> str:
    return ", ".join(f'{alias}."{field.column}"' for field in _fields(model).values())


@cache
def _converters(model: type[Model]) -> list[tuple[int, Any, Any]]:
    found = []
    for index, field in enumerate(_fields(model).values()):
        column = field.get_col(model._meta.db_table)
        converters = connection.ops.get_db_converters(column) + column.get_db_converters(connection)
        found += [(index, convert, column) for convert in converters]
    return found


def build(model: type[M], row: Sequence[Any]) -> M:
    """An instance from the start of a row that was selected with `columns`."""
    database = connections["default"]
    values = list(row[: width(model)])
    for index, convert, column in _converters(model):
        values[index] = convert(values[index], column, database)
    return model.from_db("default", list(_fields(model)), values)


def width(model: type[Model]) -> int:
    return len(_fields(model))


def load(model: type[M], pk: int, lock: str = "") -> M:
    row = first_row(
        f"SELECT {columns(model, 't')} FROM {model._meta.db_table} t WHERE t.id = %s {lock}", [pk]
    )
    if row is None:
        raise model.DoesNotExist  # type: ignore[attr-defined]
    return build(model, row)


def _stored(instance: Model, names: Iterable[str]) -> list[Any]:
    database, fields = connections["default"], _fields(type(instance))
    return [fields[name].get_db_prep_save(getattr(instance, name), database) for name in names]


def insert_unless_present(instance: Model) -> bool:
    names = [name for name in _fields(type(instance)) if name != "id"]
    quoted, slots = '", "'.join(names), ", ".join(["%s"] * len(names))
    insert = f'INSERT INTO {instance._meta.db_table} ("{quoted}") VALUES ({slots})'
    row = first_row(f"{insert} ON CONFLICT DO NOTHING RETURNING id", _stored(instance, names))
    if row:
        instance.pk, instance._state.adding = row[0], False
    return row is not None


def update(instance: Model, names: Sequence[str]) -> None:
    changes = ", ".join(f'"{name}" = %s' for name in names)
    execute(
        f"UPDATE {instance._meta.db_table} SET {changes} WHERE id = %s",
        [*_stored(instance, names), instance.pk],
    )
