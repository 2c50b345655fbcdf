"""Names each piece of work by all that decides it, so that a change redoes that piece and no other."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import attrs
import msgspec
from xxhash import xxh3_128_hexdigest

from medaug_core.plugins.options import unstructure
from medaug_core.plugins.specs import EmbeddingSpec, SubstituterSpec
from medaug_core.resources import RESOURCES
from medaug_core.storage import stamps
from medaug_core.study.context import StudyContext
from medaug_core.versions import version_of

_encode = msgspec.msgpack.Encoder(order="sorted", enc_hook=str).encode


def digest(*parts: object) -> str:
    return xxh3_128_hexdigest(_encode(parts))


def components(context: StudyContext, name: str, own: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The filled-in options of a component, and of the embeddings that they name."""
    options = context.options(name, **own or {})
    embeddings = {spec.name for spec in context.registry.specs(EmbeddingSpec)}
    named = [value for value in _values(options) if isinstance(value, str) and value in embeddings]
    return {name: options, **{each: context.options(each) for each in named if each != name}}


def identity(context: StudyContext, used: Mapping[str, Any]) -> str:
    """Changes with the options of the `used` components, their packages, and the files that they read."""
    used = {**{name: context.options(name) for name in context.unnamed}, **used}
    return digest(
        version_of("medaug-core"),
        [
            (
                name,
                version_of(context.registry.component(name).package),
                unstructure(options),
                [[stamp[1:] for stamp in stamps(path)] for path in _files(name, options)],
            )
            for name, options in used.items()
        ],
    )


def extraction_identity(context: StudyContext) -> str:
    extractor = components(context, context.settings.extractor)
    return digest(identity(context, extractor), context.lexicon.digest if context.ontologies else None)


def recipe_identity(context: StudyContext, recipe: str) -> str:
    spec, settings = context.registry.spec(recipe, SubstituterSpec), context.settings
    is_vetted = spec.guarded and not spec.enrichment
    return digest(
        identity(context, components(context, recipe)),
        extraction_identity(context) if spec.needs_mentions or is_vetted else None,
        (settings.protect, settings.protect_patterns) if is_vetted else None,
    )


def _values(options: Any) -> Iterator[Any]:
    for value in attrs.astuple(options, recurse=False):
        yield from value if isinstance(value, tuple | list) else [value]


def _files(name: str, options: Any) -> list[Path]:
    paths = [
        Path(value)
        for value in _values(options)
        if isinstance(value, Path) or (isinstance(value, str) and os.path.isabs(value))
    ]
    fetched = RESOURCES[name].find() if name in RESOURCES and not paths else None
    return [fetched] if fetched else paths
