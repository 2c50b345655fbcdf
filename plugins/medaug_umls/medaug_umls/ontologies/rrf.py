"""Streams the files of a UMLS release as Arrow columns."""

from collections.abc import Iterator
from gzip import GzipFile
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from medaug_core import InputError
from medaug_core.corpus import open_bytes, unpacked_size

COLUMNS = {
    "MRCONSO": "CUI LAT TS LUI STT SUI ISPREF AUI SAUI SCUI SDUI SAB TTY CODE STR SRL SUPPRESS CVF",
    "MRSTY": "CUI TUI STN STY ATUI CVF",
    "MRREL": "CUI1 AUI1 STYPE1 REL CUI2 AUI2 STYPE2 RELA RUI SRUI SAB SL RG DIR SUPPRESS CVF",
    "MRDEF": "CUI AUI ATUI SATUI SAB DEF SUPPRESS CVF",
    "MRRANK": "RANK SAB TTY SUPPRESS",
    "MRDOC": "DOCKEY VALUE TYPE EXPL",
}
_NEVER_EMPTY = ("CUI", "CUI1", "CUI2", "STR", "TUI")
_BLOCK_BYTES = 4 << 20


def batches(path: Path | None, kind: str, wanted: str) -> Iterator[pa.RecordBatch]:
    """Give the `wanted` columns of a file, as text. The first batch is empty, and is there without a file."""
    schema = pa.schema(dict.fromkeys(wanted.split(), pa.string()))
    yield pa.RecordBatch.from_pylist([], schema)
    if path is None or not (names := _column_names(path, kind)):
        return
    required = [name for name in schema.names if name in _NEVER_EMPTY]
    try:
        for batch in csv.open_csv(
            _stream(path),
            csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES),
            csv.ParseOptions(delimiter="|", quote_char=False),
            csv.ConvertOptions(column_types=schema, include_columns=schema.names),
        ):
            if any(pc.min(pc.binary_length(batch[name])).as_py() == 0 for name in required):
                raise _first_fault(path, names)
            yield batch
    except (pa.ArrowInvalid, OSError):
        raise _first_fault(path, names) from None


def table(path: Path | None, kind: str, wanted: str) -> pa.Table:
    return pa.Table.from_batches(batches(path, kind, wanted))


def _stream(path: Path) -> pa.NativeFile:
    """Arrow reads ahead on a thread, which aborts the process if it holds a Python file at exit."""
    with open_bytes(path) as file:
        is_gzipped = isinstance(file, GzipFile)
    if is_gzipped:
        unpacked_size(path)  # Arrow would unpack it past any limit
    return pa.input_stream(path, compression="gzip" if is_gzipped else None)


def _column_names(path: Path, kind: str) -> list[str]:
    """None for an empty file. The bar that ends each row, which an export may lack, adds a nameless one."""
    names = COLUMNS[kind].split()
    first = next(filter(bytes.strip, _lines(path)), None)
    if first is None:
        return []
    return names if first.count(b"|") == len(names) - 1 else [*names, ""]


def _first_fault(path: Path, names: list[str]) -> InputError:
    """Arrow counts rows, not lines, and only for some faults."""
    for number, line in enumerate(_lines(path), 1):
        if (row := line.rstrip(b"\r\n")) and (problem := _problem(row, names)):
            return InputError(f"{path}, line {number}: {problem}")
    return InputError(f"{path} is damaged.")


def _problem(row: bytes, names: list[str]) -> str | None:
    try:
        fields = row.decode().split("|")
    except UnicodeDecodeError:
        return "this is not UTF-8, in which UMLS is released."
    if len(fields) != len(names) or b"\r" in row:
        return f"a row needs the fields {'|'.join(names)}. Is the file damaged or cut short?"
    empty = [name for name in _NEVER_EMPTY if name in names and not fields[names.index(name)]]
    return f"its {empty[0]} is empty." if empty else None


def _lines(path: Path) -> Iterator[bytes]:
    with open_bytes(path) as file:
        yield from iter(lambda: file.readline(_BLOCK_BYTES), b"")
