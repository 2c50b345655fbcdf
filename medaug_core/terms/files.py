"""Finds the terms of a corpus, from a file to a table, a page or a folder of pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgspec
from attrs import define

from medaug_core.batching import with_results
from medaug_core.corpus import Source, Table, extend_table, open_table
from medaug_core.corpus.tally import Tally
from medaug_core.execution import Progress, Workers, no_progress
from medaug_core.plugins.context import Context, Settings
from medaug_core.terms.choices import THRESHOLD
from medaug_core.terms.finder import Term, TermFinder
from medaug_core.terms.pages import Write, is_folder, is_page, one_page, page_each

_GET_WORDNET = "WordNet explains many more. Install medaug_wordnet, and run: medaug fetch wordnet"
_encode = msgspec.json.Encoder().encode


@define
class Found(Tally):
    terms: int = 0
    explained: int = 0
    had_dictionary: bool = False

    def __str__(self) -> str:
        counts = f"{super().__str__()} Terms: {self.terms:,} ({self.explained:,} explained)."
        return counts if self.had_dictionary or self.explained == self.terms else f"{counts}\n{_GET_WORDNET}"


def find_terms_file(
    source: Source | str | Path,
    output: str | Path,
    model: str | Path | None = None,
    *,
    threshold: float = THRESHOLD,
    settings: Settings | None = None,
    workers: Workers | None = None,
    progress: Progress = no_progress,
) -> Found:
    """Write every row with a column of its terms; or a page, for ".html"; or, for no ending, a page a row."""
    with open_table(Source.of(source)) as table:
        finder = TermFinder(model, threshold=threshold, context=Context(settings))
        summary = Found(had_dictionary=finder.explainer.dictionary_source is not None)
        with _opened(output, table, finder) as write:
            results = with_results(table.batches(), partial(_encoded_terms, finder), workers)
            for batch, (cells, terms, explained) in results:
                write(batch, cells)
                summary.count(batch)
                summary.terms += terms
                summary.explained += explained
                progress(len(batch))
    return summary


@contextmanager
def _opened(output: str | Path, table: Table, finder: TermFinder) -> Iterator[Write]:
    if is_folder(output) or is_page(output):
        with (page_each if is_folder(output) else one_page)(Path(output), table, finder) as write:
            yield write
    else:
        with extend_table(table, output, {"terms": list[Term]}) as writer:
            yield lambda batch, cells: writer.write(batch, {"terms": cells})


def _encoded_terms(finder: TermFinder, texts: list[str]) -> tuple[list[msgspec.Raw], int, int]:
    found = finder(texts)
    explained = sum([term.plain is not None for terms in found for term in terms])
    return [msgspec.Raw(_encode(terms)) for terms in found], sum(map(len, found)), explained
