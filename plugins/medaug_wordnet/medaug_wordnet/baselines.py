"""Two published methods, kept as published: they know no senses, terms or grammar, and go unguarded."""

import re
from collections.abc import Sequence
from itertools import chain
from math import inf
from operator import itemgetter
from random import Random

from medaug_core import Context, Edit, MentionTable
from medaug_core.english import FUNCTION_WORDS
from medaug_wordnet.nearness import Nearness
from medaug_wordnet.options import EdaOptions, PublishedSynNameOptions
from medaug_wordnet.source import WordNetSource
from medaug_wordnet.synonyms import all_synonyms

_LETTERS = re.compile(r"\b[^\W\d_]+\b")
_TOKEN = re.compile(r"\w+(?:['’.,-]\w+)*")

Words = list[re.Match[str]]


class PublishedSynName:
    """Abdollahi et al.'s method: each word becomes the WordNet synonym whose vector is nearest."""

    def __init__(self, options: PublishedSynNameOptions, context: Context) -> None:
        source = WordNetSource.of(context)
        self._nearness = Nearness(options.embedding, source, context)
        self._synonyms = all_synonyms(source)
        self._nearest: dict[str, str | None] = {}

    def propose(
        self, texts: Sequence[str], mentions: MentionTable, generators: Sequence[Random]
    ) -> list[list[Edit]]:
        found = [list(_LETTERS.finditer(text)) for text in texts]
        written = {word[0] for words in found for word in words}
        self._learn([word for word in set(map(str.lower, written)) if word not in self._nearest])
        new = {old: name for old in written if (name := self._nearest.get(old.lower()))}
        return [[_replaced(word, new[word[0]]) for word in words if word[0] in new] for words in found]

    def _learn(self, words: list[str]) -> None:
        choices = {word: names for word in words if (names := self._synonyms(word))}
        olds = [word for word, names in choices.items() for _ in names]
        cosines = iter(self._nearness.cosines(olds, list(chain.from_iterable(choices.values()))).tolist())
        for word, names in choices.items():
            nearest, cosine = max(zip(names, cosines, strict=False), key=itemgetter(1))
            self._nearest[word] = nearest if cosine > -inf else None


class Eda:
    """Wei and Zou's four operations. Unlike their code, it keeps case, digits and punctuation elsewhere."""

    def __init__(self, options: EdaOptions, context: Context) -> None:
        self._synonyms = all_synonyms(WordNetSource.of(context))
        self._alpha = options.alpha
        named = {"replace": self._replace, "insert": self._insert, "swap": self._swap, "delete": self._delete}
        self._operations = [named[name] for name in options.operations]

    def propose(
        self, texts: Sequence[str], mentions: MentionTable, generators: Sequence[Random]
    ) -> list[list[Edit]]:
        return [
            random.choice(self._operations)(words, random) if (words := list(_TOKEN.finditer(text))) else []
            for text, random in zip(texts, generators, strict=True)
        ]

    def _replace(self, words: Words, random: Random) -> list[Edit]:
        """Give a few distinct words a random synonym, wherever they occur."""
        known = list(dict.fromkeys(self._with_synonyms(words)))
        chosen = random.sample(known, min(len(known), self._changes(words)))
        new = {word: random.choice(self._synonyms(word)) for word in chosen}
        return [_replaced(word, new[word[0].lower()]) for word in words if word[0].lower() in new]

    def _insert(self, words: Words, random: Random) -> list[Edit]:
        """Put synonyms of random words before other random words."""
        known = self._with_synonyms(words)
        places = random.sample(words, self._changes(words)) if known else []
        return [
            Edit(place.start(), place.start(), "", f"{random.choice(self._synonyms(random.choice(known)))} ")
            for place in places
        ]

    def _swap(self, words: Words, random: Random) -> list[Edit]:
        order = [word[0] for word in words]
        for _ in range(self._changes(words) if len(words) > 1 else 0):
            i, j = random.sample(range(len(words)), 2)
            order[i], order[j] = order[j], order[i]
        return [_replaced(word, new) for word, new in zip(words, order, strict=True) if new != word[0]]

    def _delete(self, words: Words, random: Random) -> list[Edit]:
        """Drop each word by chance, with the space after it, but never all of them."""
        dropped = [word for word in words if random.random() < self._alpha]
        if len(dropped) == len(words):
            dropped.pop(random.randrange(len(dropped)))
        spans = [(word, word.end() + word.string.startswith(" ", word.end())) for word in dropped]
        return [Edit(word.start(), end, word.string[word.start() : end], "") for word, end in spans]

    def _changes(self, words: Words) -> int:
        return max(1, int(self._alpha * len(words)))

    def _with_synonyms(self, words: Words) -> list[str]:
        lowered = (word[0].lower() for word in words)
        return [word for word in lowered if word not in FUNCTION_WORDS and self._synonyms(word)]


def _replaced(word: re.Match[str], new: str) -> Edit:
    return Edit(word.start(), word.end(), word[0], new)
