"""The page on which a person checks what the edits did."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from xxhash import xxh3_64_intdigest

from medaug_core.augment.copies import Copy
from medaug_core.augment.summary import Summary
from medaug_core.corpus import atomic_file
from medaug_core.pages import render_page
from medaug_core.plugins.context import Context
from medaug_core.records import Edit

MAX_REWRITES = 50
MAX_COPIES = 300
MAX_CHARACTERS = 50_000
_COUNTED_REWRITES = 200_000


class Review:
    """Counts every rewrite, and keeps a sample of the copies drawn evenly from the whole file."""

    def __init__(self, path: Path, context: Context) -> None:
        self._path, self._context = path, context
        self._rewrites: Counter[tuple[str, str, str | None]] = Counter()
        self._sample: list[tuple[int, int, int, Copy]] = []

    def add(self, first_row: int, copies: Sequence[Sequence[Copy]]) -> None:
        for row, own in enumerate(copies, start=first_row):
            for number, copy in enumerate(own):
                self._rewrites.update((edit.old, edit.new, edit.concept) for edit in copy.edits)
                self._sample.append((xxh3_64_intdigest(f"{row} {number}".encode()), row, number, copy))
        self._sample = heapq.nsmallest(MAX_COPIES, self._sample)
        if len(self._rewrites) > _COUNTED_REWRITES:
            self._rewrites = Counter(dict(self._rewrites.most_common(_COUNTED_REWRITES // 2)))

    def write(self, summary: Summary) -> None:
        indexes = self._context.lexicon_or_empty.indexes.values()
        sample = sorted(self._sample, key=lambda drawn: drawn[1:3])
        page = render_page(
            __package__,
            "review.html.j2",
            summary=summary,
            rewrites=self._rewrites.most_common(MAX_REWRITES),
            documents=[(row, copy.recipe, _opening(copy)) for _, row, _, copy in sample],
            describe=self._describe,
            notices="\n".join(index.notice for index in indexes),
        )
        with atomic_file(self._path) as file:
            file.write(page.encode("utf-8", "replace"))

    def _describe(self, concept_id: str | None) -> str:
        concept = self._context.lexicon_or_empty.concept(concept_id) if concept_id else None
        return f"{concept.name} ({concept.id})" if concept else concept_id or ""


def _opening(copy: Copy) -> Iterator[tuple[str, Edit | None]]:
    room = MAX_CHARACTERS
    for kept, edit in copy.pieces():
        if len(kept) > room:
            yield f"{kept[:room]} […]", None
            return
        room -= len(kept)
        yield kept, edit
