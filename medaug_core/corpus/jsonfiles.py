"""JSON and JSON Lines. Either is read under either ending, as tools mix them up."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

import msgspec

from medaug_core.corpus import limits
from medaug_core.corpus.cells import Contents, Row, encode, encode_lines
from medaug_core.corpus.decoding import TextFile, text_file
from medaug_core.corpus.formats import Layout, Sink, ending
from medaug_core.errors import InputError

_NESTED = frozenset((list, dict))
_SAMPLE = 100
_decode = msgspec.json.Decoder(float_hook=msgspec.Raw).decode


def read(path: Path, names: Collection[str], sheet: str | None) -> Contents:
    file = text_file(path)
    if _has_a_row_on_each_line(file):
        records = partial(_lines, file)
        columns = {name: None for _, row in islice(records(), _SAMPLE) for name in row}
        return Contents(list(columns), records, ragged=True)
    rows = _rows_of(_parse(path, file.read(), 1), names)
    numbered = [(number, _checked(path, "record", number, row)) for number, row in enumerate(rows, 1)]
    columns = {name: None for row in rows for name in row}
    limits.check_width(path, len(columns))
    return Contents(list(columns), partial(iter, numbered), "record")


def _has_a_row_on_each_line(file: TextFile) -> bool:
    with file.open() as text:
        start = text.read(4096).lstrip()
    if not start.startswith("{"):
        return not start.startswith("[")
    if ending(file.path) != ".json":
        return start.splitlines()[0].strip() != "{"
    if file.longest_line > limits.LINE_BYTES:
        return False
    first, *second = islice(filter(None, map(str.strip, file.lines())), 2)
    return first.endswith("}") and any(line.startswith("{") for line in second)


def _lines(file: TextFile) -> Iterator[tuple[int, Row]]:
    for number, line in enumerate(file.lines(), 1):
        if not line.isspace():
            yield number, _checked(file.path, "line", number, _parse(file.path, line, number))


def _parse(path: Path, text: str, line: int) -> Any:
    if len(text) > limits.JSON_CONTAINERS and text.count("[") + text.count("{") > limits.JSON_CONTAINERS:
        raise InputError(
            f"{path}, line {line}: one JSON value has over {limits.JSON_CONTAINERS:,} opening brackets, "
            "which is the limit. Save it as JSONL, with a row on each line."
        )
    try:
        try:
            return _decode(text)
        except msgspec.DecodeError:
            # Python's own parser takes the NaN that its own writer leaves, and can name the line.
            value = json.loads(text.rstrip(), parse_float=msgspec.Raw, parse_constant=float)
            encode(value)
            return value
    except json.JSONDecodeError as error:
        problem = (
            f"line {line + error.lineno - 1}: this is not valid JSON ({error.msg}: column {error.colno})"
        )
    except RecursionError:
        problem = f"line {line}: values are nested deeper than the limit of {limits.NESTING}"
    except ValueError:
        problem = f"line {line}: it has half of a Unicode surrogate pair, or a number of thousands of digits"
    raise InputError(f"{path}, {problem}.")


def _rows_of(document: Any, names: Collection[str]) -> list[Any]:
    """The rows of an array, of an object that wraps one, or of an object of columns as pandas writes."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    arrays = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    is_row = any(isinstance(document.get(name), str) for name in names)
    if len(arrays) == 1 and not is_row:
        return arrays[0]
    if values and all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(document, cells, strict=True)) for cells in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values):
        is_by_column = all(key.isdigit() for key in values[0])
        if is_by_column:
            return [{name: cells[key] for name, cells in document.items()} for key in values[0]]
        if all(key.isdigit() for key in document):
            return values
    return [document]


def _checked(path: Path, unit: str, number: int, row: Any) -> Row:
    if not isinstance(row, dict):
        raise InputError(f'{path}, {unit} {number}: a row must be an object, such as {{"text": "..."}}.')
    if not _NESTED.isdisjoint(map(type, row.values())) and _is_too_deep(row):
        raise InputError(
            f"{path}, {unit} {number}: values are nested deeper than the limit of {limits.NESTING}."
        )
    return row


def _is_too_deep(row: Row) -> bool:
    level: list[Any] = [row]
    for _ in range(limits.NESTING):
        children = (outer.values() if isinstance(outer, dict) else outer for outer in level)
        level = [inner for values in children for inner in values if type(inner) in _NESTED]
        if not level:
            return False
    return True


@contextmanager
def write(file: IO[bytes], layout: Layout) -> Iterator[Sink]:
    is_array = ending(layout.path) == ".json"
    separator = b"\n"

    def write_lines(rows: Sequence[Row]) -> None:
        file.write(encode_lines(rows))

    def write_items(rows: Sequence[Row]) -> None:
        nonlocal separator
        for row in rows:
            file.write(separator + encode(row))
            separator = b",\n"

    if is_array:
        file.write(b"[")
        yield write_items
        file.write(b"\n]\n")
    else:
        yield write_lines
