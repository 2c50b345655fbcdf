"""Every synonym of every word, in any sense. It is worked out once from WordNet, and cached."""

import logging
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from medaug_wordnet.source import WordNetSource

if TYPE_CHECKING:
    from medaug_wordnet.reader import WordNet

_VERSION = 1


def all_synonyms(source: WordNetSource) -> Callable[[str], list[str]]:
    """Give a function from a lower-case word, inflected or not, to the other names of all its senses."""
    table = source.derived("wordnet-synonyms", _VERSION, dict[str, str], _table)
    return lru_cache(2**16)(lambda word: table[word].split("|") if word in table else [])


def _table(wordnet: "WordNet") -> dict[str, str]:
    logging.getLogger(__name__).warning("Listing WordNet's synonyms. This is done only once.")
    names_of = cache(lambda synset: [name.lower().replace("_", " ") for name in synset.lemma_names()])
    table = {}
    for word in sorted(each for each in wordnet.written_forms() if "_" not in each):
        if names := {name for synset in wordnet.synsets(word) for name in names_of(synset)} - {word}:
            table[word] = "|".join(sorted(names))  # which loads several times as fast as a list
    return table
