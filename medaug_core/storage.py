"""Where medaug keeps its files, and how it writes any file without ever leaving half of one."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder of indexes and fetched files: `MEDAUG_HOME`, or the platform's data folder."""
    return Path(os.environ.get("MEDAUG_HOME") or platformdirs.user_data_dir("medaug", appauthor=False))


def stamps(source: Path) -> list[tuple[str, int, int]]:
    """The name, size and time of a file, or of a folder's files. They stand in for gigabytes of content."""
    found = []
    for file in sorted(source.iterdir()) if source.is_dir() else [source]:
        with suppress(OSError):  # a neighbour that has gone, or is out of reach, is none that we read
            if file.is_file():
                status = file.stat()
                found.append((file.name, status.st_size, status.st_mtime_ns))
    return found


@contextmanager
def unless_made_meanwhile(path: Path) -> Iterator[None]:
    """Windows will not replace a cached file that another process made first and has open."""
    try:
        yield
    except PermissionError:
        if not path.exists():
            raise


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """Give a path beside `target` to fill with a file or folder, which becomes `target` on success."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        partial.replace(target)
    finally:
        if partial.is_dir():
            shutil.rmtree(partial)
        else:
            partial.unlink(missing_ok=True)
