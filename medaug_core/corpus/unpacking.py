"""From a path to its bytes, whether or not it is gzipped."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from medaug_core.corpus import limits
from medaug_core.errors import InputError

BLOCK_BYTES = 1 << 20


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, unpacking it if it is gzipped. Its content decides: browsers unpack but keep the name."""
    with path.open("rb") as file:
        is_gzipped = file.peek(2).startswith(b"\x1f\x8b")
        try:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_gzipped else file
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(f"{path} is a damaged or unfinished gzip file.") from None


def read_blocks(path: Path) -> Iterator[bytes]:
    """Stream a file's unpacked bytes, up to the limit for a compressed file."""
    size = 0
    with open_bytes(path) as file:
        while block := file.read(BLOCK_BYTES):
            size += len(block)
            limits.check_unpacked(path, size)
            yield block


def unpacked_size(path: Path) -> int:
    """Measuring a file first refuses a bomb before it takes any memory."""
    return sum(map(len, read_blocks(path)))


def load_bytes(path: Path) -> io.BytesIO:
    limits.check_loaded(path, unpacked_size(path))
    with open_bytes(path) as file:
        return io.BytesIO(file.read())
