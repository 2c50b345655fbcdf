"""Opens a corpus in any format and streams it in batches."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from operator import itemgetter, length_hint
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen
from more_itertools import constrained_batches

from medaug_core.batching import BATCH_CHARACTERS
from medaug_core.corpus import folders, limits
from medaug_core.corpus.cells import Contents, Row, as_text, find_column, listed, plain
from medaug_core.corpus.formats import Layout, check_readable, ending, module_for
from medaug_core.errors import InputError

BATCH_ROWS = 5_000
_CARRIED_PER_CHARACTER = 8


@frozen
class Source:
    """A corpus on disk, and which of its columns mean what."""

    path: Path = field(converter=Path)
    text_column: str = "text"
    label_column: str = "label"
    group_column: str | None = None
    sheet: str | None = None

    @classmethod
    def of(cls, source: "Source | str | Path") -> "Source":
        """Take a path for a source with the default columns."""
        return source if isinstance(source, Source) else cls(source)


@frozen
class Batch:
    """Consecutive rows of a table, with their texts: "" where a text is empty or null."""

    first_row: int
    texts: list[str] = field(repr=False)
    rows: list[Row] = field(repr=False)

    def __len__(self) -> int:
        return len(self.rows)


@frozen
class Table:
    """An open corpus. Its columns are named as the file spells them."""

    source: Source
    contents: Contents = field(repr=False)
    text_column: str
    label_column: str | None
    group_column: str | None

    @property
    def columns(self) -> list[str]:
        return self.contents.columns

    def batches(self) -> Iterator[Batch]:
        """Stream the rows, from the first at every call."""
        first_row = 0
        for chunk in constrained_batches(self._weighed(), BATCH_CHARACTERS, BATCH_ROWS, itemgetter(0), False):
            yield Batch(first_row, [text for _, text, _ in chunk], [row for _, _, row in chunk])
            first_row += len(chunk)

    def place_of(self, row: int) -> str:
        """Where the user will find a row, for a message."""
        return self._place(next(islice(self.contents.records(), row, None))[0])

    def _weighed(self) -> Iterator[tuple[int, str, Row]]:
        """Each row with its text, and its share of a batch. Other cells need memory, though no work."""
        for number, row in self.contents.records():
            text = row.get(self.text_column)
            if type(text) is not str:
                text = self._text_of(text, number)
            if len(text) > limits.DOCUMENT_CHARACTERS:
                raise limits.too_long(self._place(number))
            yield max(len(text), sum(map(length_hint, row.values())) // _CARRIED_PER_CHARACTER), text, row

    def _text_of(self, cell: Any, number: int) -> str:
        cell = plain(cell)
        if isinstance(cell, list | dict | bytes):
            kind = type(cell).__name__
            raise InputError(f"{self._place(number)}: {self.text_column!r} holds {kind} data, not a text.")
        return "" if cell != cell else as_text(cell)

    def _place(self, number: int) -> str:
        return f"{self.source.path}, {self.contents.unit} {number}"


@contextmanager
def open_table(source: Source) -> Iterator[Table]:
    """Open a table, a .txt file or a folder of them. Only the label column may be absent."""
    path = source.path
    check_readable(path, source.sheet)
    if path.is_dir() or ending(path) == ".txt":
        contents = folders.read(path)
    else:
        contents = module_for(path).read(path, (source.text_column, source.label_column), source.sheet)
    if not contents.columns and next(contents.records(), None) is None:
        raise InputError(f"{path} is empty.")
    required = [name for name in (source.text_column, source.group_column) if name]
    if any(find_column(path, contents.columns, name) is None for name in required):
        contents = with_every_column(path, contents)
    text = require_column(path, contents.columns, source.text_column, "--text-column")
    group = source.group_column and require_column(
        path, contents.columns, source.group_column, "--group-column"
    )
    yield Table(source, contents, text, find_column(path, contents.columns, source.label_column), group)


def with_every_column(path: Path, contents: Contents) -> Contents:
    return evolve(contents, columns=Layout(path, contents, {}).columns(), ragged=False)


def require_column(path: Path, columns: Sequence[str], wanted: str, option: str) -> str:
    if (found := find_column(path, columns, wanted)) is not None:
        return found
    # Without a header the "columns" are a patient's row, which no message may quote.
    if any(map(_reads_as_data, columns)):
        raise InputError(
            f"{path} has no column {wanted!r}, and its first row looks like data. "
            f"Add a header row, or name the column with {option}."
        )
    raise InputError(f"{path} has no column {wanted!r}. It has {listed(columns)}. Choose one with {option}.")


def _reads_as_data(name: str) -> bool:
    return len(name) > 60 or len(name.split()) > 4 or (" " in name.strip() and name.rstrip().endswith("."))
