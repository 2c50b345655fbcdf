"""From a path to its text, whatever its encoding."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from attrs import frozen

from medaug_core.corpus import limits
from medaug_core.corpus.unpacking import BLOCK_BYTES, open_bytes, read_blocks
from medaug_core.errors import InputError

_WESTERN = "Windows-1252"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", _WESTERN)
"""Given more to choose from, a detector takes English with a stray µ or £ for another script."""
_NO_WORD = re.compile("[À-ÖØ-öø-ÿ]{4}|[a-z][À-Ö][a-z]")
"""How Cyrillic, or a Mac's apostrophe, reads as Windows-1252."""


@frozen
class TextFile:
    """A file that has been measured, and whose encoding is known."""

    path: Path
    encoding: str
    size: int
    longest_line: int

    def lines(self) -> Iterator[str]:
        """Stream the lines, each with its own ending."""
        if self.longest_line > limits.LINE_BYTES:
            raise InputError(f"{self.path} has a line over the limit of {limits.LINE_BYTES // limits.MB} MB.")
        with self.open() as text:
            yield from text

    def read(self) -> str:
        limits.check_loaded(self.path, self.size)
        with self.open() as text:
            return text.read()

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        with open_bytes(self.path) as file:
            try:
                yield io.TextIOWrapper(file, self.encoding, newline="")
            except UnicodeDecodeError:
                self.refuse_garbled()
                raise

    def refuse_garbled(self) -> None:
        """Name the first line that does not read as text."""
        line = 1
        with open_bytes(self.path) as file:
            text = io.TextIOWrapper(file, self.encoding, errors="replace")
            while part := text.readline(BLOCK_BYTES):
                if "\N{REPLACEMENT CHARACTER}" in part or (self.encoding == _WESTERN and _is_mojibake(part)):
                    raise InputError(
                        f"{self.path}, line {line}: the file is damaged, mixes encodings, or is in one other "
                        "than UTF-8, UTF-16 and Windows-1252. Save it as UTF-8."
                    )
                line += part.endswith("\n")


def text_file(path: Path) -> TextFile:
    """Look through the whole file first, as its only accent may be on the last line."""
    size = line = longest = 0
    telling = b""
    for block in read_blocks(path):
        size += len(block)
        line = 0 if b"\n" in block or b"\r" in block else line + len(block)
        longest = max(longest, line)
        is_plain = block.isascii() and b"\0" not in block[:2]  # English in UTF-16 is ASCII and zeros
        if not (telling or is_plain):
            telling = block
    file = TextFile(path, _encoding_of(telling, path) if telling else "utf-8", size, longest)
    if file.encoding == _WESTERN:  # in which nearly any bytes decode
        file.refuse_garbled()
    return file


def read_text(path: Path | str) -> str:
    """Read plain text in UTF-8, UTF-16 or Windows-1252, perhaps gzipped, with its own line endings."""
    return text_file(Path(path)).read()


def _encoding_of(sample: bytes, path: Path) -> str:
    import chardet

    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS)
    if found["mime_type"] != "application/octet-stream" and not found["encoding"]:
        raise InputError(f"{path} is not a text file. Does its ending match its format?")
    return found["encoding"] or "utf-8"


def _is_mojibake(text: str) -> bool:
    if text.isascii():
        return False
    from ftfy.badness import is_bad

    return is_bad(text) or _NO_WORD.search(text) is not None
