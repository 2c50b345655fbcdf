"""Augments a corpus from file to file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import msgspec

from medaug_core.augment.augmenter import DEFAULT_RECIPE, Augmenter
from medaug_core.augment.balance import BALANCING_RECIPES, Balancer
from medaug_core.augment.copies import Copy
from medaug_core.augment.review import Review
from medaug_core.augment.summary import Summary
from medaug_core.batching import with_results
from medaug_core.corpus import Batch, Source, Writer, extend_table, open_table, read_documents
from medaug_core.errors import InputError
from medaug_core.execution import Progress, Workers, no_progress
from medaug_core.plugins.context import Context, Settings
from medaug_core.records import Edit


class _EditRow(msgspec.Struct, gc=False):
    start: int
    end: int
    old: str
    new: str
    concept: str | None


class _CopyRow(msgspec.Struct, gc=False):
    """A copy as a worker hands it over, with its edits already encoded."""

    text: str
    recipe: str
    edits: msgspec.Raw
    edit_count: int

    @classmethod
    def of(cls, copy: Copy) -> "_CopyRow":
        edits = [_EditRow(each.start, each.end, each.old, each.new, each.concept) for each in copy.edits]
        return cls(copy.text, copy.recipe, msgspec.Raw(msgspec.json.encode(edits)), len(edits))

    def copy(self) -> Copy:
        return Copy(self.text, self.recipe, msgspec.json.decode(self.edits, type=tuple[Edit, ...]))


_COLUMNS = {"source_row": int, "recipe": str, "edits": list[_EditRow]}
_ORIGINAL = _CopyRow("", "original", msgspec.Raw(b"[]"), 0)


def augment_file(
    source: Source | str | Path,
    output: str | Path,
    recipes: str | Iterable[str] = (),
    *,
    copies: int | None = None,
    balance: bool = False,
    seed: int = 0,
    review: str | Path | None = None,
    settings: Settings | None = None,
    workers: Workers | None = None,
    progress: Progress = no_progress,
) -> Summary:
    """Write every row of `source` followed by its copies, and a `review` page if one is named.

    By default `sciname` tries for one copy of each row. With `balance`, only the rarer classes get copies.
    """
    source = Source.of(source)
    balancer = Balancer([each.label for each in read_documents(source, no_groups=True)]) if balance else None
    recipes = recipes or (BALANCING_RECIPES if balancer else DEFAULT_RECIPE)
    tries = copies if copies is not None else balancer.tries if balancer else 1
    augmenter = Augmenter(recipes, copies=tries, seed=seed, context=Context(settings))
    summary = Summary(unguarded=tuple(spec.name for spec in augmenter.specs if not spec.guarded))
    page = Review(_page_path(review, source, output), augmenter.context) if review else None

    def texts_of(batch: Batch) -> list[str]:
        return balancer.wanted(batch.texts, batch.first_row) if balancer else batch.texts

    with open_table(source) as table, extend_table(table, output, _COLUMNS) as writer:
        augmenter.prepare()
        for batch, (made, left_out) in with_results(
            table.batches(), partial(_rewrite, augmenter), workers, texts_of
        ):
            if balancer:
                made = [balancer.keep(row, own) for row, own in enumerate(made, start=batch.first_row)]
            _write(writer, batch, made)
            _count(summary, batch, made, left_out)
            if page:
                page.add(batch.first_row, [[each.copy() for each in own] for own in made])
            progress(len(batch))
    summary.shortfalls = balancer.shortfalls() if balancer else {}
    if page:
        page.write(summary)
    return summary


def _page_path(review: str | Path, source: Source, output: str | Path) -> Path:
    path = Path(review)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The review page's name must end in .html, not {path.name!r}.")
    if path.resolve() in (Path(source.path).resolve(), Path(output).resolve()):
        raise InputError("The review page cannot be the input or the output.")
    return path


def _rewrite(augmenter: Augmenter, texts: list[str]) -> tuple[list[Sequence[_CopyRow]], Counter[str]]:
    left_out: Counter[str] = Counter()
    return [list(map(_CopyRow.of, own)) for own in augmenter(texts, left_out=left_out)], left_out


def _write(writer: Writer, batch: Batch, made: list[Sequence[_CopyRow]]) -> None:
    sources = [row for row, own in enumerate(made) for _ in range(1 + len(own))]
    rows = [each for own in made for each in (_ORIGINAL, *own)]
    writer.write(
        batch,
        {
            "source_row": [batch.first_row + source for source in sources],
            "recipe": [row.recipe for row in rows],
            "edits": [row.edits for row in rows],
        },
        sources,
        [None if row is _ORIGINAL else row.text for row in rows],
    )


def _count(summary: Summary, batch: Batch, made: list[Sequence[_CopyRow]], left_out: Counter[str]) -> None:
    copies = [copy for own in made for copy in own]
    summary.count(batch)
    summary.with_copy += sum(map(bool, made))
    summary.edits += sum(copy.edit_count for copy in copies)
    summary.copies.update(copy.recipe for copy in copies)
    summary.left_out.update(left_out)
