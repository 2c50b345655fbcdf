"""Replaces everyday words by their nearest safe synonyms."""

import re
import string
from collections.abc import Iterator, Sequence
from functools import cache
from math import isfinite
from random import Random
from statistics import median

from medaug_core import Context, Edit, MentionTable
from medaug_wordnet.grammar import fits
from medaug_wordnet.nearness import Nearness
from medaug_wordnet.options import SynNameOptions
from medaug_wordnet.source import WordNetSource
from medaug_wordnet.thesaurus import Swap, safe_swaps

_PUNCTUATION_TO_SPACE = str.maketrans(dict.fromkeys(string.punctuation + "“”‘’", " "))
_AROUND = 80
_LEAST_IN_GLOVE = 0.6


class SynName:
    def __init__(self, options: SynNameOptions, context: Context) -> None:
        self._context, self._rate = context, options.rate
        source = WordNetSource.of(context)
        nearness = Nearness(options.embedding, source, context)
        swaps = _nearest(self._without_terms(safe_swaps(source)), nearness, options)
        self._swaps = {written: swap for swap in swaps for written in (swap.old, swap.old.capitalize())}

    def propose(
        self, texts: Sequence[str], mentions: MentionTable, generators: Sequence[Random]
    ) -> list[list[Edit]]:
        found = [(document, edit) for document, text in enumerate(texts) for edit in self._edits(text)]
        if found and self._context.ontologies:
            found = self._outside_terms(found, texts)
        edits: list[list[Edit]] = [[] for _ in texts]
        for document, edit in found:
            if self._rate == 1 or generators[document].random() < self._rate:
                edits[document].append(edit)
        return edits

    def _edits(self, text: str) -> Iterator[Edit]:
        for old in sorted(self._swaps.keys() & text.translate(_PUNCTUATION_TO_SPACE).split()):
            swap = self._swaps[old]
            new = swap.new if old == swap.old else swap.new.capitalize()
            for word in _whole_word(old).finditer(text):
                if fits(swap, text, *word.span()):
                    yield Edit(word.start(), word.end(), old, new)

    def _outside_terms(self, found: list[tuple[int, Edit]], texts: Sequence[str]) -> list[tuple[int, Edit]]:
        """Edits are few, so the extractor reads only the text around each."""
        places = [min(edit.start, _AROUND) for _, edit in found]
        windows = [texts[i][max(0, edit.start - _AROUND) : edit.end + _AROUND] for i, edit in found]
        mentions = self._context.mentions(windows)
        rows = zip(mentions.documents.tolist(), mentions.starts.tolist(), mentions.senses, strict=True)
        in_terms = {i for i, start, sense in rows if start <= places[i] < start + len(sense.text)}
        return [each for i, each in enumerate(found) if i not in in_terms]

    def _without_terms(self, swaps: list[Swap]) -> list[Swap]:
        """A synonym that names a concept would put one into the text."""
        terms = set(filter(self._context.lexicon_or_empty.lookup, {swap.new for swap in swaps}))
        return [swap for swap in swaps if swap.new not in terms]


def _nearest(swaps: list[Swap], nearness: Nearness, options: SynNameOptions) -> list[Swap]:
    """Each word's best swap. Both the forms and the lemmas must be near, as either may have another sense."""
    forms = nearness.cosines([swap.old for swap in swaps], [swap.new for swap in swaps])
    lemmas = nearness.cosines([swap.old_lemma for swap in swaps], [swap.new_lemma for swap in swaps])
    scores = ((forms + lemmas) / 2).tolist()
    least = _least_similarity(scores, options)
    ranked = sorted(zip(scores, swaps, strict=True), key=lambda pair: pair[0])
    return list({swap.old: swap for score, swap in ranked if score >= least}.values())


def _least_similarity(scores: list[float], options: SynNameOptions) -> float:
    """Each embedding has its own scale of cosines. Only GloVe's is known; others keep their nearer half."""
    if options.min_similarity is not None:
        return options.min_similarity
    known = list(filter(isfinite, scores))
    return median(known) if known and options.embedding != "glove" else _LEAST_IN_GLOVE


@cache
def _whole_word(word: str) -> re.Pattern[str]:
    # With the word first and its left edge checked afterwards, the search skips ahead many times faster.
    return re.compile(rf"{word}\b(?<!\w{word})")
