"""Finds the medical terms of texts, with a score and a plain explanation."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from medaug_core.batching import batches_of
from medaug_core.errors import InputError
from medaug_core.execution import in_turn, rare_collections
from medaug_core.lexicon.tokens import Tokens
from medaug_core.mentions import MentionTable
from medaug_core.plugins.context import Context, Settings, shared_context
from medaug_core.terms.cache import BatchCache
from medaug_core.terms.choices import THRESHOLD
from medaug_core.terms.evidence import evidence_of
from medaug_core.terms.explaining import Explainer
from medaug_core.terms.marking import Marks, Passages, together
from medaug_core.terms.meanings import is_abbreviation
from medaug_core.terms.words import WordJudge


class Term(msgspec.Struct, frozen=True, gc=False):
    """A medical word or phrase: `text[start:end]`, in code points of the text as given."""

    start: int
    end: int
    text: str
    score: float
    """The chance that it is medical, scaled down for an everyday word. Only jargon nears 1."""
    plain: str | None
    """A lay name or definition, if there is one that is plainer than the term."""


class TermFinder:
    """Marks the terms that score `threshold` or more. `model` is a folder that `medaug train` wrote."""

    def __init__(
        self, model: str | Path | None = None, *, threshold: float = THRESHOLD, context: Context | None = None
    ) -> None:
        if not 0 < threshold <= 1:
            raise InputError(f"The threshold must be above 0 and at most 1, not {threshold}.")
        self.model, self.threshold = Path(model).resolve() if model else None, threshold
        self.context = context or Context()
        self._judge = WordJudge(self.model, self.context)
        self.explainer = Explainer(self.context, self._judge)
        weigh = partial(evidence_of, glossaries=self.explainer.glossaries)
        self._evidence_of = lru_cache(maxsize=2**17)(weigh)
        self._meanings = BatchCache(self._meanings_of)

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared_finder, (self.model, self.threshold, self.context)

    def __call__(self, texts: Iterable[str]) -> list[list[Term]]:
        """Give each text's terms, in reading order. They never overlap."""
        return [terms for batch in batches_of(texts) for terms in self._find(batch)]

    @in_turn()
    @rare_collections()
    def _find(self, texts: Sequence[str]) -> list[list[Term]]:
        tokens = Tokens(texts)
        if not len(tokens):
            return [[] for _ in texts]
        mentions = self.context.mentions(texts) if self.context.ontologies else MentionTable.empty(texts)
        marks = self._marks(tokens, mentions)
        meanings = self._meanings.values(tokens, marks.starts, marks.ends)
        self._settle_abbreviations(meanings, marks, mentions)
        offsets = tokens.text_starts[tokens.documents_of(marks.starts)]
        starts, ends = marks.starts - offsets, marks.ends - offsets
        columns = (starts, ends, meanings["text"], marks.scores, meanings["plain"])
        terms = list(map(Term, *(column.tolist() for column in columns)))
        bounds = np.searchsorted(marks.starts, tokens.text_starts).tolist()
        return [terms[low:high] for low, high in pairwise(bounds)]

    def _marks(self, tokens: Tokens, mentions: MentionTable) -> Marks:
        passages = Passages(tokens, self._judge(tokens))
        evidence = b"".join(map(self._evidence_of, mentions.senses))
        return together(passages.mentions(mentions, evidence, self.threshold), passages.words(self.threshold))

    def _meanings_of(self, terms: list[str]) -> NDArray[Any]:
        rows = zip(terms, self.explainer(terms) if terms else (), map(is_abbreviation, terms), strict=True)
        return np.fromiter(rows, [("text", object), ("plain", object), ("short", bool)], len(terms))

    def _settle_abbreviations(self, meanings: NDArray[Any], marks: Marks, mentions: MentionTable) -> None:
        """An abbreviation means what its own text says that it means, whatever an ontology says."""
        meanings["plain"][meanings["short"] & (marks.mentions < 0)] = None
        named = np.flatnonzero(marks.mentions >= 0)
        senses = map(mentions.senses.__getitem__, marks.mentions[named].tolist())
        defined = {
            row: sense.long_form for row, sense in zip(named.tolist(), senses, strict=True) if sense.long_form
        }
        if long_forms := list(set(defined.values())):
            plain = dict(zip(long_forms, self.explainer.of_long_forms(long_forms), strict=True))
            meanings["plain"][list(defined)] = list(map(plain.get, defined.values()))


def find_terms(
    texts: Iterable[str],
    model: str | Path | None = None,
    *,
    threshold: float = THRESHOLD,
    settings: Settings | None = None,
) -> list[list[Term]]:
    """Give each text's terms. A `model` is read at every call: for many calls, keep a `TermFinder`."""
    context = shared_context(settings)
    if model:
        return TermFinder(model, threshold=threshold, context=context)(texts)
    return _shared_finder(None, threshold, context)(texts)


@lru_cache(maxsize=4)
def _shared_finder(model: Path | None, threshold: float, context: Context) -> TermFinder:
    return TermFinder(model, threshold=threshold, context=context)
