"""The sizes past which a file is refused, so that a damaged or hostile one cannot exhaust memory."""

from pathlib import Path

from medaug_core.errors import InputError

MB = 1_000_000

DOCUMENT_CHARACTERS = 10_000_000
LINE_BYTES = 64 * MB
COLUMNS = 16_384
NESTING = 64
LOADED_BYTES = 1000 * MB
"""For what cannot be streamed: a JSON array, a workbook, a gzipped Parquet file."""
SHEET_CELLS = 10_000_000
JSON_CONTAINERS = 10_000_000
"""Arrays and objects parsed at once. An empty one is two bytes in a file, and sixty in memory."""
UNPACKED_BYTES = 256 * MB
EXPANSION = 100
"""A compressed file may unpack to `UNPACKED_BYTES`, or to this many times its size if that is more."""


def most_unpacked(path: Path) -> int:
    return max(UNPACKED_BYTES, EXPANSION * path.stat().st_size)


def check_unpacked(path: Path, size: int) -> None:
    if size > UNPACKED_BYTES and size > most_unpacked(path):
        raise InputError(
            f"{path} unpacks to over {UNPACKED_BYTES // MB} MB and {EXPANSION} times its size, "
            "which is the limit for a compressed file."
        )


def check_loaded(path: Path, size: int) -> None:
    check_unpacked(path, size)
    if size > LOADED_BYTES:
        raise InputError(
            f"{path} needs over {LOADED_BYTES // MB:,} MB read at once, which is the limit. "
            "Save it as JSONL or CSV, which are streamed."
        )


def check_width(path: Path, columns: int) -> None:
    if columns > COLUMNS:
        raise InputError(f"{path} has more than {COLUMNS:,} columns, which is the limit.")


def too_long(place: str) -> InputError:
    return InputError(f"{place}: a text is over the limit of {DOCUMENT_CHARACTERS:,} characters.")
