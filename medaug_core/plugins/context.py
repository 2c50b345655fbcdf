"""What a user chose, and the components and look-ups that follow from it."""

import os
import pickle
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from attrs import field, frozen

from medaug_core.errors import PluginError
from medaug_core.execution import in_turn
from medaug_core.plugins import options as option_values
from medaug_core.plugins import protocols, specs
from medaug_core.plugins.registry import Registry, installed
from medaug_core.storage import home

if TYPE_CHECKING:
    from medaug_core.lexicon import Lexicon
    from medaug_core.mentions import MentionTable


def as_names(names: str | Iterable[str]) -> tuple[str, ...]:
    """Take one name or several."""
    return (names,) if isinstance(names, str) else tuple(map(os.fspath, names))


@frozen(kw_only=True)
class Settings:
    """The choices that every command shares. They are picklable, so tasks carry them to workers."""

    ontologies: tuple[str, ...] = field(default=(), converter=as_names)
    """Names (or paths of index files), the first winning ties. None means the default ones."""
    extractor: str = "lexicon"
    options: Mapping[str, Mapping[str, Any]] = field(factory=dict)
    """Options by component name."""
    protect: tuple[str, ...] = field(default=(), converter=as_names, repr=False)
    """Phrases that no guarded edit may touch."""
    protect_patterns: tuple[str, ...] = field(default=(), converter=as_names, repr=False)
    """Regular expressions whose matches no guarded edit may touch."""


class Context:
    """Handed to every factory: makes other components by name, and looks concepts up in `lexicon`."""

    def __init__(self, settings: Settings | None = None, registry: Registry | None = None) -> None:
        self.settings = settings or Settings()
        self.registry = registry or installed()
        for name in self.settings.options:
            self.options(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_context, (self.settings,)

    def options(self, name: str, /, **overrides: Any) -> Any:
        """A component's options: its defaults, then the settings, then `overrides`."""
        values = {**self.settings.options.get(name, {}), **overrides}
        return option_values.structure(values, self.registry.spec(name, specs.Spec).options, name)

    def ontology(self, name: str, /, **overrides: Any) -> protocols.Ontology:
        return cast(protocols.Ontology, self._create(specs.OntologySpec, name, overrides))

    def rewriter(self, name: str, /, **overrides: Any) -> protocols.Rewriter:
        return cast(protocols.Rewriter, self._create(specs.SubstituterSpec, name, overrides))

    def enricher(self, name: str, /, **overrides: Any) -> protocols.Enricher:
        return cast(protocols.Enricher, self._create(specs.SubstituterSpec, name, overrides))

    def embedding(self, name: str, /, **overrides: Any) -> protocols.Embedding:
        return cast(protocols.Embedding, self._create(specs.EmbeddingSpec, name, overrides))

    def classifier(self, name: str, /, **overrides: Any) -> protocols.Classifier:
        return cast(protocols.Classifier, self._create(specs.ClassifierSpec, name, overrides))

    def new_extractor(self, name: str, /, **overrides: Any) -> protocols.Extractor:
        return cast(protocols.Extractor, self._create(specs.ExtractorSpec, name, overrides))

    @cached_property
    def extractor(self) -> protocols.Extractor:
        return self.new_extractor(self.settings.extractor)

    @cached_property
    def ontologies(self) -> tuple[str, ...]:
        """The ontologies in use. There are none if none is named and none is installed as a default."""
        defaults = (spec.name for spec in self.registry.specs(specs.OntologySpec) if spec.default)
        return self.settings.ontologies or tuple(defaults)

    @cached_property
    def lexicon(self) -> "Lexicon":
        """The ontologies in use, indexed on first need."""
        from medaug_core.lexicon import open_lexicon

        return open_lexicon(self)

    @cached_property
    def lexicon_or_empty(self) -> "Lexicon":
        """For work that can do without an ontology. `lexicon` would say what to install."""
        from medaug_core.lexicon import Lexicon

        return self.lexicon if self.ontologies else Lexicon({})

    @in_turn()
    def mentions(self, texts: Sequence[str]) -> "MentionTable":
        """Run the chosen extractor."""
        from medaug_core.mentions import MentionTable

        return MentionTable.of(texts, self.extractor.extract(texts))

    def _create(self, kind: type[specs.Spec], name: str, overrides: Mapping[str, Any]) -> object:
        component = self.registry.component(name, kind)
        options = self.options(name, **overrides)
        try:
            factory = component.spec.load_factory()
        except (ImportError, AttributeError) as error:
            raise PluginError(f"{component.package} could not load its {name}: {error}") from error
        return factory(options, self)


def shared_context(settings: Settings | None = None) -> Context:
    """One context for equal settings, so that a worker's tasks or repeated calls open the indexes once."""
    return _context_for(pickle.dumps(settings or Settings()), installed(), home())


@lru_cache(maxsize=8)
def _context_for(settings: bytes, registry: Registry, folder: Path) -> Context:
    return Context(pickle.loads(settings), registry)
