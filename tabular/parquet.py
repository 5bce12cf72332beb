"""Parquet files, read and written with pyarrow, which is an extra."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import IO, TYPE_CHECKING, Any

from tabular import limits
from tabular.cells import as_text, tidy
from tabular.errors import TableError
from tabular.table import Record, Row, Table

if TYPE_CHECKING:
    from tabular.writing import Field

try:
    import pyarrow
    import pyarrow.parquet
except ModuleNotFoundError:
    raise TableError("Parquet needs pyarrow. Install it with: pip install 'aril[parquet]'") from None


class Parquet(Table):
    format = "parquet"

    def __init__(self, file: IO[bytes], name: str) -> None:
        super().__init__(file, name)
        self._row = 0
        with self._reading():
            self._parquet = pyarrow.parquet.ParquetFile(file)
            self.columns = list(map(tidy, self._parquet.schema_arrow.names))
            about = self._parquet.metadata
            groups = [about.row_group(number).total_byte_size for number in range(about.num_row_groups)]
        # One stored value may be repeated in every row of a batch.
        self._batch = max(1, min(256, limits.ROW_GROUP_BYTES // 2 // max([1, *groups])))
        self._check_width(len(self.columns))
        if about.num_rows > limits.ROWS:
            raise self._too_many_rows()
        if max(groups, default=0) > limits.ROW_GROUP_BYTES:
            raise self.error(
                f"A row group unpacks to more than {limits.ROW_GROUP_BYTES // limits.MB} MB. "
                "Save the file with a smaller row_group_size."
            )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pyarrow.ArrowException, OSError, OverflowError, UnicodeError):
            raise self.error("This Parquet file is damaged or cut short. Export it again.") from None

    @property
    def progress(self) -> float:
        return float(self._row / max(1, self._parquet.metadata.num_rows))

    def _values(self) -> Iterator[tuple[int, list[Any]]]:
        self._row = unpacked = 0
        with self._reading():
            for batch in self._parquet.iter_batches(batch_size=self._batch, use_threads=False):
                if (unpacked := unpacked + batch.nbytes) > limits.FILE_BYTES:
                    raise self.error(
                        f"The file unpacks to more than {limits.FILE_BYTES // limits.MB:,} MB. Split it."
                    )
                for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    self._row += 1
                    if any(value is not None for value in values):
                        yield self._row, list(map(self._plain, values))

    def _plain(self, value: Any) -> Any:
        """The value as JSON could hold it."""
        if isinstance(value, str):
            if len(value) > limits.CELL_CHARACTERS:
                raise self._too_long(self._row)
            return value.replace("\0", "")
        if value is None or isinstance(value, int):
            return value
        if isinstance(value, float):
            return value if value - value == 0 else None
        if isinstance(value, list | tuple):
            return list(map(self._plain, value))
        if isinstance(value, dict):
            return {key: self._plain(each) for key, each in value.items()}
        return self._plain(value.decode(errors="replace") if isinstance(value, bytes) else as_text(value))

    def records(self) -> Iterator[Record]:
        return ((line, dict(zip(self.columns, values, strict=True))) for line, values in self._values())

    def raw_rows(self) -> Iterator[Row]:
        return ((line, list(map(as_text, values))) for line, values in self._values())


def write_parquet(file: IO[bytes], fields: Sequence["Field"], batches: Iterable[list[Sequence[Any]]]) -> None:
    types = {
        "text": pyarrow.string(),
        "integer": pyarrow.int64(),
        "number": pyarrow.float64(),
        "boolean": pyarrow.bool_(),
        "time": pyarrow.timestamp("us", tz="UTC"),
    }
    schema = pyarrow.schema(
        [pyarrow.field(field.name, types[field.kind]) for field in fields],
        metadata={"dictionary": json.dumps({field.name: field.about for field in fields})},
    )
    with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        for batch in batches:
            columns = list(map(_typed, fields, zip(*batch, strict=True)))
            writer.write_table(pyarrow.table(columns, schema=schema))


def _typed(field: "Field", values: Sequence[Any]) -> Sequence[Any]:
    if field.kind == "text":
        return [None if value is None else as_text(value) for value in values]
    if field.kind == "time":
        return [datetime.fromisoformat(value) if isinstance(value, str) else value for value in values]
    return values
