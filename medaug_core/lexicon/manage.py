"""Adds, lists and removes the ontologies that a user brings."""

import gc
import sys
from pathlib import Path
from typing import Any

import attrs
from attrs import evolve, frozen

from medaug_core.errors import InputError
from medaug_core.execution import Progress, no_progress
from medaug_core.lexicon import store
from medaug_core.lexicon.build import build_index
from medaug_core.lexicon.index import Index
from medaug_core.plugins.context import Context, Settings
from medaug_core.plugins.install import PACKAGE_OF, install_line
from medaug_core.plugins.protocols import Ontology
from medaug_core.plugins.registry import Registry, installed
from medaug_core.plugins.specs import OntologySpec


@frozen
class Added:
    name: str
    index: Index
    replaced: bool
    remarks: tuple[str, ...]
    """What the reader has to say about the source, such as a part that it lacks."""
    defaults: tuple[str, ...]
    """The ontologies that it stands in for when it alone is named."""

    def __str__(self) -> str:
        verb = "Replaced" if self.replaced else "Added"
        lines = [
            f"{verb} {self.name}: {len(self.index):,} concepts from {self.index.release}.",
            *self.remarks,
        ]
        lines.append(f"To use it alone: --ontology {self.name}")
        if self.defaults:
            both = " ".join(f"--ontology {name}" for name in (self.name, *self.defaults))
            lines.append(f"To use it with {' and '.join(self.defaults)}, the first winning ties: {both}")
        return "\n".join(lines)


@frozen
class Listed:
    name: str
    default: bool
    added: bool
    description: str
    concepts: int | None = None
    """Known only for an added ontology, as listing builds no index."""


def add_ontology(
    name: str,
    path: Path | str,
    *,
    format: str | None = None,
    settings: Settings | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> Added:
    """Index a file or folder as the ontology `name`, replacing any that was added under that name.

    `options` go to the reader of its format. Its concepts may link to the ontologies in `settings`.
    """
    settings, path = settings or Settings(), Path(path).expanduser()
    _check_name(name, installed())
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if name in settings.ontologies:
        raise InputError(f"{name} cannot be linked to itself. Leave out --ontology {name}.")
    ontology = Index(path) if path.suffix == store.SUFFIX else _read(name, path, format, settings, options)
    replaced = name in store.added_names()
    _close_unused()
    index = build_index(ontology, store.added_path(name), progress)
    _forget(name)
    return Added(name, index, replaced, tuple(getattr(ontology, "remarks", ())), Context().ontologies)


def remove_ontology(name: str) -> None:
    """Delete the index of an ontology that was added. The file that it came from is left alone."""
    if name not in (added := store.added_names()):
        raise InputError(f"No ontology was added as {name!r}. Those added: {', '.join(added) or 'none'}.")
    _close_unused()
    store.added_path(name).unlink()
    _forget(name)


def list_ontologies() -> list[Listed]:
    """The ontologies that `Settings` can name: those of plugins, then those that were added."""
    added = store.added_names()
    offered = [spec for spec in installed().specs(OntologySpec) if not spec.reads and spec.name not in added]
    return [*(Listed(spec.name, spec.default, False, spec.summary) for spec in offered), *map(_listed, added)]


def _listed(name: str) -> Listed:
    try:
        index = Index(store.added_path(name))
    except InputError as error:
        return Listed(name, False, True, str(error))
    return Listed(name, False, True, index.release + (" (licensed)" if index.licensed else ""), len(index))


def _check_name(name: str, registry: Registry) -> None:
    if not store.NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot be an ontology's name. Use up to 64 letters, digits, hyphens and underscores. "
            "The name comes first, then the path."
        )
    taken = {*PACKAGE_OF, *(each.spec.name for each in registry.components())} - {*store.added_names()}
    if name in taken:
        raise InputError(f"{name!r} is the name of one of medaug's components. Choose another: my-{name}.")


def _read(name: str, path: Path, format: str | None, settings: Settings, options: dict[str, Any]) -> Ontology:
    readers = {spec.name: spec for spec in installed().specs(OntologySpec) if spec.reads}
    reader = _reader(path, format, readers)
    if misplaced := readers.keys() & settings.options.keys() - {reader.name}:
        raise InputError(f"{path} is read as {reader.name}, so the options of {min(misplaced)} do not apply.")
    prefix = {"prefix": name.upper()} if "prefix" in attrs.fields_dict(reader.options) else {}
    chosen = {**prefix, **settings.options.get(reader.name, {}), **options, "path": path}
    return Context(evolve(settings, options={**settings.options, reader.name: chosen})).ontology(reader.name)


def _reader(path: Path, format: str | None, readers: dict[str, OntologySpec]) -> OntologySpec:
    if not readers:
        raise InputError(f"No reader of ontologies is installed. {install_line('medaug_umls')}")
    if format and format not in readers:
        raise InputError(f"There is no format named {format!r}. On offer: {', '.join(readers)}.")
    fitting = (
        [format] if format else [name for name, spec in readers.items() if spec.reads and spec.reads(path)]
    )
    if len(fitting) > 1:
        raise InputError(f"{path} could be in the format {' or '.join(fitting)}. Choose one with --format.")
    if not fitting:
        known = "".join(f"\n  {spec.name}: {spec.summary}" for spec in readers.values())
        raise InputError(f"{path} is in none of these formats. Unpack any archive, or use --format.{known}")
    return readers[fitting[0]]


def _close_unused() -> None:
    """Windows will not replace or delete a mapped file, and an old lexicon's is mapped until collected."""
    if sys.platform == "win32":
        gc.collect()


def _forget(name: str) -> None:
    """Drop what was made from a former index, and let this process see the change."""
    for path in store.cached_paths(name):
        path.unlink(missing_ok=True)
    installed.cache_clear()
