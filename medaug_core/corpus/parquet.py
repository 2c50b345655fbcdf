"""Parquet."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import groupby, islice
from pathlib import Path
from types import NoneType
from typing import IO, Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import inspect

from medaug_core.corpus import grids, limits
from medaug_core.corpus.cells import Carried, Contents, Row, as_text, encode
from medaug_core.corpus.formats import Layout, Sink
from medaug_core.corpus.unpacking import load_bytes
from medaug_core.errors import InputError

_READ_ROWS = 64
_VALUE_BYTES = 4
_GROUP_BYTES = 32 * limits.MB
_TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view())
_PLAIN_TYPES = (*_TEXT_TYPES, pa.int64(), pa.int32(), pa.float64(), pa.bool_())
_SCALARS = {
    inspect.StrType: pa.string(),
    inspect.EnumType: pa.string(),
    inspect.IntType: pa.int64(),
    inspect.FloatType: pa.float64(),
    inspect.BoolType: pa.bool_(),
}
_MISMATCH = (pa.ArrowException, msgspec.DecodeError, OverflowError, TypeError, ValueError)


def read(path: Path, names: Collection[str], sheet: str | None) -> Contents:
    source = load_bytes(path) if path.suffix.lower() == ".gz" else path
    with _open(path, source) as file:
        schema = file.schema_arrow
        groups = list(map(file.metadata.row_group, range(file.num_row_groups)))
    chunks = [group.column(place) for group in groups for place in range(group.num_columns)]
    sizes = [max(chunk.total_uncompressed_size, _VALUE_BYTES * chunk.num_values) for chunk in chunks]
    limits.check_unpacked(path, sum(sizes))
    # One stored text can fill a whole chunk, and be every row's.
    at_once = min(_READ_ROWS, limits.most_unpacked(path) // max([1, *sizes]))
    limits.check_width(path, len(schema))
    grids.refuse_repeats(path, schema.names)

    def rows() -> Iterator[Row]:
        size = 0
        with _open(path, source) as file:
            for batch in file.iter_batches(at_once, use_threads=False):
                # The stated sizes count a repeated text only once.
                size += sum(_expanded(array).nbytes for array in batch.columns)
                limits.check_unpacked(path, size)
                for cells in zip(*map(_cells, batch.columns), strict=True):
                    yield dict(zip(columns, cells, strict=True))

    columns = schema.names
    return Contents(columns, lambda: enumerate(rows(), 1), "row", schema=schema)


@contextmanager
def _open(path: Path, source: Path | IO[bytes]) -> Iterator[Any]:
    try:
        with pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False) as file:
            yield file
    except (PermissionError, MemoryError):
        raise
    except (pa.ArrowException, OSError, UnicodeDecodeError):
        raise InputError(f"{path} is damaged, or is not a Parquet file.") from None


class ArrowColumn:
    """A stretch of a column, which passes to Parquet as it is and to other formats as its `values`."""

    def __init__(self, array: Any) -> None:
        self.array = array

    @cached_property
    def values(self) -> list[Any]:
        array = _expanded(self.array)
        if getattr(array.type, "unit", None) == "ns":
            array = array.cast(pa.string())
        elif array.type == pa.float32():
            array = array.cast(pa.string()).cast(pa.float64())  # 0.1, not 0.10000000149
        return list(array.to_pylist(maps_as_pydicts="lossy"))


def _expanded(array: Any) -> Any:
    return array.dictionary_decode() if pa.types.is_dictionary(array.type) else array


def _cells(array: Any) -> list[Any]:
    if array.type in _PLAIN_TYPES:
        return list(array.to_pylist())
    column = ArrowColumn(array)
    return [Carried(column, position) for position in range(len(array))]


@contextmanager
def write(file: IO[bytes], layout: Layout) -> Iterator[Sink]:
    schema = _schema(layout)
    pending: list[Any] = []

    def flush() -> None:
        if pending:
            writer.write_table(pa.Table.from_batches(pending))
            pending.clear()

    def write_rows(rows: Sequence[Row]) -> None:
        arrays = [_array([row.get(column.name) for row in rows], column.type) for column in schema]
        pending.append(pa.record_batch(arrays, schema=schema))
        if sum(batch.get_total_buffer_size() for batch in pending) > _GROUP_BYTES:
            flush()

    with pq.ParquetWriter(file, schema) as writer:
        yield write_rows
        flush()


def _schema(layout: Layout) -> Any:
    schema = layout.carried.schema
    if schema is None:
        schema = _inferred_schema(layout)
    if layout.text_column is not None and schema.field(layout.text_column).type not in _TEXT_TYPES:
        place = schema.get_field_index(layout.text_column)
        schema = schema.set(place, pa.field(layout.text_column, pa.string()))
    for name, kind in layout.added.items():
        schema = schema.append(pa.field(name, _arrow_type(inspect.type_info(kind))))
    return schema


def _inferred_schema(layout: Layout) -> Any:
    """Each column's type, if one holds all its values. A column of mixed values becomes text."""
    types = {name: pa.null() for name in layout.columns() if name not in layout.added}
    # The second pass finds early values, such as a long id, that a later row's wider type cannot hold.
    for _ in range(2):
        records = (row for _, row in layout.carried.records())
        while set(types.values()) - {pa.string()} and (rows := list(islice(records, 1000))):
            for name, kind in types.items():
                if kind != pa.string():
                    types[name] = _widen(kind, [row.get(name) for row in rows])
    return pa.schema({name: kind if _is_storable(kind) else pa.string() for name, kind in types.items()})


def _widen(kind: Any, cells: list[Any]) -> Any:
    try:
        values = _decoded(cells)
        classes = set(map(type, values)) - {NoneType}
        # Arrow would quietly turn True into 1.0, and drop the time from a datetime among dates.
        if len(classes) > 1 and classes != {int, float}:
            return pa.string()
        schemas = [pa.schema({"": kind}), pa.schema({"": pa.array(values).type})]
        kind = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
        pa.array(values, kind)
    except _MISMATCH:
        return pa.string()
    return kind


def _is_storable(kind: Any) -> bool:
    """Parquet has no struct without fields."""
    children = [kind.field(place).type for place in range(kind.num_fields)]
    return all(map(_is_storable, children)) if children else not pa.types.is_struct(kind)


def _arrow_type(kind: inspect.Type) -> Any:
    match kind:
        case inspect.UnionType(types):
            return _arrow_type(next(inner for inner in types if not isinstance(inner, inspect.NoneType)))
        case inspect.CollectionType(item):
            return pa.list_(_arrow_type(item))
        case inspect.DictType(key, value):
            return pa.map_(_arrow_type(key), _arrow_type(value))
        case inspect.StructType() | inspect.DataclassType() | inspect.TypedDictType():
            return pa.struct([(field.encode_name, _arrow_type(field.type)) for field in kind.fields])
    return _SCALARS[type(kind)]


def _array(cells: list[Any], kind: Any) -> Any:
    if cells and isinstance(cells[0], Carried) and cells[0].column.array.type == kind:
        runs = (list(run) for _, run in groupby(cells, lambda cell: cell.column))
        return pa.concat_arrays([run[0].column.array.take([cell.position for cell in run]) for run in runs])
    if kind in _TEXT_TYPES:
        return pa.array([None if cell is None else as_text(cell) for cell in cells], kind)
    return pa.array(_decoded(cells), kind)


def _decoded(cells: list[Any]) -> list[Any]:
    """Turn encoded JSON and records into the lists, dicts and floats that Arrow takes."""
    nested = (msgspec.Raw, list, tuple, dict)
    return [msgspec.json.decode(encode(cell)) if isinstance(cell, nested) else cell for cell in cells]
