"""The values in the cells of a table that a person typed."""

import ast
import re
import unicodedata
from contextlib import suppress
from typing import Any

# A semicolon in brackets belongs to a name, such as t(9;22).
BETWEEN_NAMES = re.compile(r"[|\n]|;(?![^()]{0,100}\))")
BETWEEN_CODES = re.compile(r"[|\n;,]")


def text_of(cell: Any) -> str:
    return unicodedata.normalize("NFC", " ".join(str(cell).replace("\0", "").split()))


def listed(cell: Any) -> Any:
    """The list that a data frame wrote into a cell as text, or else the cell."""
    if isinstance(cell, str) and cell.startswith(("['", '["', "[]")):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return list(ast.literal_eval(cell))
    return cell


def values_of(cell: Any, separator: re.Pattern[str]) -> tuple[str, ...]:
    if not cell:
        return ()
    values = cell if isinstance(cell := listed(cell), list) else separator.split(str(cell))
    return tuple(dict.fromkeys(filter(None, map(text_of, filter(None, values)))))


def curie(code: str, prefix: str) -> str:
    return code if ":" in code else f"{prefix}:{code}"


def id_for(name: str, prefix: str) -> str:
    """An id for a concept that has only a name, which stays the same when rows are added or moved."""
    return f"{prefix}:{name.lower().replace(':', ' ').replace(' ', '_')}"
