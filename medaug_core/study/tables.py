"""Mentions, copies and features by text, each made once and cached.

A value depends on its own text alone, never on a label or another row, so sharing it leaks nothing.
"""

from collections.abc import Callable, Sequence
from functools import partial

import msgspec
from attrs import define, field, frozen

from medaug_core.batching import batches_of
from medaug_core.execution import Workers
from medaug_core.mentions import MentionTable
from medaug_core.plugins.specs import SubstituterSpec
from medaug_core.records import Mention
from medaug_core.study.context import StudyContext
from medaug_core.study.failures import Failure, attempt
from medaug_core.study.folder import Folder
from medaug_core.study.identity import digest, extraction_identity, recipe_identity

_TEXTS_AT_ONCE = 200
"""Few enough that a slow extractor's work is shared out and saved often."""
_encode = msgspec.msgpack.Encoder().encode
_decode_mentions = msgspec.msgpack.Decoder(list[Mention]).decode

Maker = Callable[[list[str], MentionTable | None], Sequence[object]]


class Rewritten(msgspec.Struct, array_like=True):
    copies: list[str]
    edits: list[tuple[str, str, str | None]]
    """Each edit's old words, new words and concept."""


@frozen
class Table:
    key: str
    make: Maker = field(eq=False)
    mentions: "Table | None" = field(default=None, eq=False)


def mentions_table(context: StudyContext) -> Table:
    return Table(extraction_identity(context), partial(_extract, context))


def copies_table(context: StudyContext, recipe: str, copies: int, seed: int) -> Table:
    key = digest(recipe_identity(context, recipe), copies, seed)
    return Table(key, partial(_rewrite, context, recipe, copies, seed), _mentions_for(context, recipe))


def features_table(context: StudyContext, recipe: str) -> Table:
    key = recipe_identity(context, recipe)
    return Table(key, partial(_enrich, context, recipe), _mentions_for(context, recipe))


@define
class Tables:
    _folder: Folder
    _workers: Workers
    _values: dict[Table, dict[str, bytes]] = field(factory=dict)
    failures: dict[Table, Failure] = field(factory=dict)

    def fill(self, *wanted: tuple[Table, Sequence[str]]) -> None:
        """Make what the cache lacks of these tables, for these texts."""
        missing = self._missing(wanted)
        if needed := [(table.mentions, texts) for table, texts in missing.items() if table.mentions]:
            self.fill(*needed)
        for table in missing:
            if table.mentions in self.failures:
                self.failures[table] = self.failures[table.mentions]
        chunks = [
            (table, chunk)
            for table, texts in missing.items()
            if table not in self.failures
            for chunk in batches_of(texts, _TEXTS_AT_ONCE)
        ]
        tasks = (partial(_made, table.make, chunk, self._known(table, chunk)) for table, chunk in chunks)
        results = self._workers.map(attempt, tasks) if chunks else ()
        for made, (table, chunk) in zip(results, chunks, strict=True):
            if isinstance(made, Failure):
                self.failures.setdefault(table, made)
            else:
                values = dict(zip(map(digest, chunk), made, strict=True))
                self._folder.cache(table.key, values)
                self._values[table] |= values

    def encoded(self, table: Table, texts: Sequence[str]) -> list[bytes]:
        values = self._values[table]
        return [values[digest(text)] for text in texts]

    def _missing(self, wanted: Sequence[tuple[Table, Sequence[str]]]) -> dict[Table, list[str]]:
        asked: dict[Table, dict[str, None]] = {}
        for table, texts in wanted:
            asked.setdefault(table, {}).update(dict.fromkeys(texts))
            if table not in self._values:
                self._values[table] = self._folder.cached(table.key)
        missing = {
            table: [text for text in texts if digest(text) not in self._values[table]]
            for table, texts in asked.items()
        }
        return {table: texts for table, texts in missing.items() if texts}

    def _known(self, table: Table, texts: list[str]) -> list[bytes] | None:
        return self.encoded(table.mentions, texts) if table.mentions else None


def _mentions_for(context: StudyContext, recipe: str) -> Table | None:
    return mentions_table(context) if context.registry.spec(recipe, SubstituterSpec).needs_mentions else None


def _made(make: Maker, texts: list[str], mentions: list[bytes] | None) -> list[bytes]:
    table = MentionTable.of(texts, list(map(_decode_mentions, mentions))) if mentions else None
    return [_encode(value) for value, _ in zip(make(texts, table), texts, strict=True)]


def _extract(context: StudyContext, texts: list[str], mentions: MentionTable | None) -> list[object]:
    return list(context.mentions(texts))


def _rewrite(
    context: StudyContext,
    recipe: str,
    copies: int,
    seed: int,
    texts: list[str],
    mentions: MentionTable | None,
) -> list[Rewritten]:
    augmenter = context.kept_augmenter(recipe, copies)
    augmenter.seed = seed
    return [
        Rewritten(
            [copy.text for copy in own], [(e.old, e.new, e.concept) for copy in own for e in copy.edits]
        )
        for own in augmenter(texts, mentions)
    ]


def _enrich(
    context: StudyContext, recipe: str, texts: list[str], mentions: MentionTable | None
) -> list[object]:
    table = MentionTable.empty(texts) if mentions is None else mentions
    found = context.kept_enricher(recipe).features(texts, table)
    return [{name: float(weight) for name, weight in own.items()} for own in found]
