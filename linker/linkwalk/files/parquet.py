"""Reads the rows of a Parquet file as text."""

import json
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from linkwalk.files.delimited import Row
from linkwalk.files.pipes import rereadable
from linkwalk_client.errors import InvalidInput

SUFFIXES = frozenset({".parquet"})
BATCH = 1_000
_NO_FRACTION = re.compile(r"\.0+(?!\d)")


def parquet_rows(path: Path) -> Iterator[Row]:
    """Yield the titles as line 1, and each row as the next line."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with rereadable(path) as copy, pq.ParquetFile(copy) as file:
            yield 1, list(file.schema_arrow.names)
            line = 1
            for batch in file.iter_batches(BATCH):
                for cells in zip(*map(_cells, batch.columns), strict=True):
                    line += 1
                    yield line, list(cells)
    except pa.ArrowException as error:
        raise InvalidInput(f"{path}: not a whole Parquet file ({str(error)[:120]}); save it again") from error


def _cells(column: Any) -> list[str]:
    import pyarrow as pa

    readable = _readable_type(column.type)
    values = column if readable == column.type else column.cast(readable, safe=False)
    cells = [_text(value) for value in values.to_pylist()]
    if pa.types.is_timestamp(column.type) or pa.types.is_time(column.type):
        return [_NO_FRACTION.sub("", cell) for cell in cells]
    return cells


def _readable_type(kind: Any) -> Any:
    """Return a type with text in place of dates and times. Python's hold no nanoseconds and no year past 9999."""
    import pyarrow as pa

    if pa.types.is_duration(kind):
        return pa.duration("us")
    if pa.types.is_temporal(kind):
        return pa.string()
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_readable_type(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(_readable_type(kind.key_type), _readable_type(kind.item_type))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        return pa.large_list(_readable_type(kind.value_type))
    return kind


def _text(value: object) -> str:
    """Return a value as a cell of a CSV file would hold it, with `|` between the items of a list."""
    match value:
        case None:
            return ""
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer():  # pandas makes floats of whole numbers where one is missing
            return str(int(value))
        case Decimal():  # databases export whole ids with ten decimal places
            whole, _, fraction = f"{value:f}".partition(".")
            return f"{whole}.{fraction.rstrip('0')}".removesuffix(".")
        case bytes():
            return value.decode(errors="replace")
        case list():
            return "|".join(map(_text, value))
        case dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
