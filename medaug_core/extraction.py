"""Finds the concepts in texts, or in a corpus from file to file."""

from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from pathlib import Path

import msgspec
from attrs import define

from medaug_core.batching import batches_of, with_results
from medaug_core.corpus import Source, extend_table, open_table
from medaug_core.corpus.tally import Tally
from medaug_core.execution import Progress, Workers, no_progress, rare_collections
from medaug_core.mentions import Assertion
from medaug_core.plugins.context import Context, Settings, shared_context
from medaug_core.records import Mention


class _MentionRow(msgspec.Struct, gc=False):
    start: int
    end: int
    text: str
    concept: str
    name: str
    types: tuple[str, ...]
    negated: bool
    uncertain: bool
    other_person: bool


MENTION_FIELDS = _MentionRow.__struct_fields__
_encode = msgspec.json.Encoder().encode


@define
class Extracted(Tally):
    mentions: int = 0

    def __str__(self) -> str:
        return f"{super().__str__()} Mentions: {self.mentions:,}."


@rare_collections()
def extract_texts(texts: Iterable[str], *, settings: Settings | None = None) -> list[list[Mention]]:
    """Give each text's mentions."""
    context = shared_context(settings)
    return [mentions for batch in batches_of(texts) for mentions in context.mentions(batch)]


def extract_file(
    source: Source | str | Path,
    output: str | Path,
    *,
    settings: Settings | None = None,
    workers: Workers | None = None,
    progress: Progress = no_progress,
) -> Extracted:
    """Write every row of `source` with a column of its mentions."""
    context, summary = Context(settings), Extracted()
    columns = {"mentions": list[_MentionRow]}
    with open_table(Source.of(source)) as table, extend_table(table, output, columns) as writer:
        context.extractor  # noqa: B018 (fails early, and builds any index before the workers want it)
        results = with_results(table.batches(), partial(_encoded_mentions, context), workers)
        for batch, (cells, count) in results:
            writer.write(batch, {"mentions": cells})
            summary.count(batch)
            summary.mentions += count
            progress(len(batch))
    return summary


def _encoded_mentions(context: Context, texts: list[str]) -> tuple[list[msgspec.Raw], int]:
    table = context.mentions(texts)
    flags = [((table.assertions & assertion.value) > 0).tolist() for assertion in Assertion]
    rows = [
        _MentionRow(
            start, start + len(s.text), s.text, s.concept, s.name, s.types, negated, uncertain, other_person
        )
        for start, s, negated, uncertain, other_person in zip(
            table.starts.tolist(), table.senses, *flags, strict=True
        )
    ]
    return [msgspec.Raw(_encode(rows[low:high])) for low, high in pairwise(table.bounds)], len(rows)
