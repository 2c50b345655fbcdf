"""Remembers what recipes make of each text, so that no fold, seed or arm computes it twice."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec

from medaug_core.batching import batches_of
from medaug_core.errors import PluginError
from medaug_core.execution import in_turn
from medaug_core.mentions import MentionTable
from medaug_core.plugins.context import Context
from medaug_core.plugins.protocols import Enricher
from medaug_core.plugins.specs import SubstituterSpec

Features = Mapping[str, float]


class Derived(msgspec.Struct):
    """Features and copies by text. Each depends on its own text alone, so sharing them leaks nothing.

    What is missing is computed and kept. Use one for a single set of `Settings`. It holds patient text.
    """

    features: dict[str, dict[str, dict[str, float]]] = {}
    """By enrichment, then by text."""
    copies: dict[str, dict[str, list[str]]] = {}
    """By rewrites, number of copies and seed, then by text."""

    def __repr__(self) -> str:
        return "Derived(...)"

    def features_of(
        self, texts: Sequence[str], enrichments: Sequence[str], context: Context
    ) -> list[Features]:
        """Give each text's features from all of `enrichments`."""
        tables = [self.features.setdefault(name, {}) for name in enrichments]
        for name, table in zip(enrichments, tables, strict=True):
            if missing := _missing(texts, table):
                table.update(zip(missing, map(dict, Enrichment([name], context)(missing)), strict=True))
        return _joined([[table[text] for text in texts] for table in tables], len(texts))

    def copies_of(
        self,
        texts: Sequence[str],
        rewrites: Sequence[str],
        context: Context,
        *,
        copies: int = 1,
        seed: int = 0,
    ) -> list[list[str]]:
        """Give the texts of each text's copies."""
        from medaug_core.augment.augmenter import Augmenter  # which predicting does not need

        table = self.copies.setdefault(f"{'+'.join(rewrites)} x{copies} seed {seed}", {})
        augmenter = Augmenter(rewrites, copies=copies, seed=seed, context=context)
        for batch in batches_of(_missing(texts, table)):
            table.update(zip(batch, ([copy.text for copy in own] for own in augmenter(batch)), strict=True))
        return [table[text] for text in texts]


class Enrichment:
    """Runs some enrichments on texts, finding their mentions once."""

    def __init__(self, names: Sequence[str], context: Context) -> None:
        self._context = context
        self._enrichers: dict[str, Enricher] = {name: context.enricher(name) for name in names}
        self.needs_mentions = any(
            context.registry.spec(name, SubstituterSpec).needs_mentions for name in names
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Enrichment, (list(self._enrichers), self._context)

    def __call__(self, texts: Sequence[str]) -> list[Features]:
        return [features for batch in batches_of(texts) for features in self._of_batch(batch)]

    @in_turn()
    def _of_batch(self, texts: Sequence[str]) -> list[Features]:
        mentions = self._context.mentions(texts) if self.needs_mentions else MentionTable.empty(texts)
        found = [enricher.features(texts, mentions) for enricher in self._enrichers.values()]
        for name, own in zip(self._enrichers, found, strict=True):
            if len(own) != len(texts):
                raise PluginError(f"The recipe {name} gave {len(own)} results for {len(texts)} texts.")
        return _joined(found, len(texts))


def _missing(texts: Iterable[str], table: Mapping[str, object]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text not in table]


def _joined(found: Sequence[Sequence[Features]], count: int) -> list[Features]:
    if len(found) == 1:
        return list(found[0])
    return [{name: value for each in found for name, value in each[row].items()} for row in range(count)]
