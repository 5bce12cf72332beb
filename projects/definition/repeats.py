"""Refusing an item id that is used twice, in memory that does not grow with the file."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from tabular import Problems
from tabular.errors import quoted
from tabular.scratch import scratch_database

if TYPE_CHECKING:
    from projects.definition.records import ItemRow


def distinct(rows: Iterable["ItemRow"]) -> Iterator["ItemRow"]:
    problems, rows = Problems(), iter(rows)
    with scratch_database() as seen:
        seen.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, file TEXT, line INT) WITHOUT ROWID")
        add = "INSERT OR IGNORE INTO ids VALUES (?, ?, ?)"
        while batch := list(islice(rows, 500)):
            places = [(row.item.external_id, row.file, row.line) for row in batch]
            seen.execute("SAVEPOINT batch")
            if seen.executemany(add, places).rowcount == len(batch):
                yield from batch
            else:
                seen.execute("ROLLBACK TO batch")
                for row, place in zip(batch, places, strict=True):
                    if seen.execute(add, place).rowcount:
                        yield row
                        continue
                    file, line = seen.execute("SELECT file, line FROM ids WHERE id = ?", place[:1]).fetchone()
                    problems.add(
                        f"The id {quoted(place[0])} is already on line {line} of {file}. Change one, or "
                        "delete a row. If each row is a label, bring the file in with `aril import`.",
                        *place[1:],
                    )
            seen.execute("RELEASE batch")
    problems.raise_any()
