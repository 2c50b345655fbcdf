"""Where indexes are kept: those that users add, and a cache of those built for the ontologies of plugins."""

import hashlib
import json
import logging
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve

from medaug_core.errors import InputError
from medaug_core.plugins.install import install_line
from medaug_core.plugins.options import unstructure
from medaug_core.plugins.specs import OntologySpec
from medaug_core.storage import home, unless_made_meanwhile

if TYPE_CHECKING:
    from medaug_core.lexicon.index import Index
    from medaug_core.lexicon.lookup import Lexicon
    from medaug_core.plugins.context import Context
    from medaug_core.plugins.protocols import Ontology

SUFFIX = ".medaug-index"
NAME = re.compile(r"[A-Za-z0-9][\w-]{0,63}")

_CACHED_VERSIONS = 4
_UNUSED_SECONDS = 60 * 24 * 3600


def added_path(name: str) -> Path:
    return home() / "ontologies" / f"{name}{SUFFIX}"


def added_names() -> list[str]:
    paths = added_path("*").parent.glob(f"*{SUFFIX}")
    return sorted(path.stem for path in paths if NAME.fullmatch(path.stem))


def added_ontologies() -> Iterator[OntologySpec]:
    for name in added_names():
        yield OntologySpec(name, "Added with `medaug ontology add`", partial(_open_added, added_path(name)))


def _open_added(path: Path, options: object, context: "Context") -> "Index":
    return open_index(path)


def open_lexicon(context: "Context") -> "Lexicon":
    from medaug_core.lexicon.lookup import Lexicon

    if not context.ontologies:
        raise InputError(f"This needs an ontology, and none is installed. {install_line('medaug_umls')}")
    return Lexicon({name: index_of(name, context) for name in context.ontologies})


def index_of(name: str, context: "Context") -> "Index":
    """Open the index of a registered ontology, building it on first use, or an index file by its path."""
    from medaug_core.lexicon.index import Index

    if name.endswith(SUFFIX):
        return open_index(Path(name).expanduser())
    spec = context.registry.spec(name, OntologySpec)
    options = context.options(name)
    identity: list[object] = [unstructure(options)]
    if spec.reads:
        context = _without_readers(context)
        identity += [_stamps(options.path), context.lexicon_or_empty.digest]
    ontology = context.ontology(name)
    return ontology if isinstance(ontology, Index) else _cached(name, ontology, identity)


def open_index(path: Path) -> "Index":
    """Open a stored index. One whose keys are of another normal form is indexed again, into the cache."""
    from medaug_core.lexicon import normal_form
    from medaug_core.lexicon.index import Index

    index = Index(path)
    if index.header.normal_form == normal_form.VERSION:
        return index
    return _cached(path.stem, index, [str(index.header)])


def cached_paths(name: str) -> list[Path]:
    """The cached indexes of one ontology, the latest used first."""
    return [path for _, path in _cache_by_use() if path.stem.rpartition("-")[0] == name]


def _without_readers(context: "Context") -> "Context":
    """What a file that is read on the fly can link its concepts to, which must not include itself."""
    readers = {spec.name for spec in context.registry.specs(OntologySpec) if spec.reads}
    others = [name for name in context.ontologies if name not in readers]
    return type(context)(evolve(context.settings, ontologies=others), context.registry)


def _stamps(source: Path) -> list[str]:
    """Changes when the file, or any in the folder, is saved again."""
    files = source.glob("**/*") if source.is_dir() else [source]
    return sorted(f"{file.resolve()} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in files)


def _cached(name: str, ontology: "Ontology", identity: list[object]) -> "Index":
    from medaug_core.lexicon import normal_form
    from medaug_core.lexicon.index import FORMAT, Index

    described = json.dumps([FORMAT, normal_form.VERSION, ontology.release, *identity])
    path = home() / "cache" / f"{name}-{hashlib.sha256(described.encode()).hexdigest()[:16]}{SUFFIX}"
    with suppress(OSError):  # the cache may be another user's
        os.utime(path)
    with suppress(FileNotFoundError, InputError):
        return Index(path)
    logging.getLogger(__name__).warning("Indexing %s. This is done only once.", name)
    return _build_cached(name, ontology, path)


def _build_cached(name: str, ontology: "Ontology", path: Path) -> "Index":
    from medaug_core.lexicon.build import build_index
    from medaug_core.lexicon.index import Index

    with unless_made_meanwhile(path):
        build_index(ontology, path)
    index = Index(path)
    unused = [old for used, old in _cache_by_use() if used < time.time() - _UNUSED_SECONDS]
    for old in {*unused, *cached_paths(name)[_CACHED_VERSIONS:]} - {path}:
        with suppress(OSError):
            old.unlink()
    return index


def _cache_by_use() -> list[tuple[float, Path]]:
    found = []
    for path in (home() / "cache").glob(f"*{SUFFIX}"):
        with suppress(FileNotFoundError):  # another process is tidying too
            found.append((path.stat().st_mtime, path))
    return sorted(found, reverse=True)
