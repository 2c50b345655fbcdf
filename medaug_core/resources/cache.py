"""Keeps what is slow to make from a resource, until the resource changes."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from medaug_core.execution import rare_collections
from medaug_core.storage import atomic_path, home, stamps, unless_made_meanwhile


def cached(source: Path, kind: str, version: object, make: Callable[[Path], object]) -> Path:
    """The file that `make` writes from `source`. It is made again for a changed source or a new `version`."""
    source = source.resolve()
    prefix = f"{kind}-{_digest(source)}-"
    path = home() / "cache" / f"{prefix}{_digest((version, stamps(source)))}"
    if not path.exists():
        with unless_made_meanwhile(path), atomic_path(path) as partial, rare_collections():
            make(partial)
        for outdated in set(path.parent.glob(f"{prefix}*")) - {path}:
            with suppress(OSError):  # Windows keeps a file that another process has mapped.
                outdated.unlink()
    return path


def _digest(value: object) -> str:
    return xxh3_64_hexdigest(ascii(value).encode())
