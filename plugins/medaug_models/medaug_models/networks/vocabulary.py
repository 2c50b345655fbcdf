"""Turns documents into the numbers of their words, keeping only words that a saved model may hold."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray

from medaug_core import Document, InputError
from medaug_core.classify import of_several_patients, shareable_words

UNKNOWN = "<unknown>"
STOP = "<stop>"
"""Ends every line and sentence."""

MOST_WORDS = 100_000
"""The RNN keeps some 20 kB for each word of a document while it learns."""

_LINE_END = re.compile(r"[.?!]\s|\n")
_WORD = re.compile(r"[^\W_]+|[<>%]|[-+](?!\w)")
_LONGEST_LINE = 100


def words_of(text: str) -> list[str]:
    """A text's words in lower case, each line or sentence followed by `STOP`."""
    words: list[str] = []
    for line in _LINE_END.split(unicodedata.normalize("NFKC", text).lower()):
        if found := _WORD.findall(line):
            words += [*found, STOP]
    if len(words) > MOST_WORDS:
        raise InputError(
            f"A document has {len(words):,} words, and the networks read at most {MOST_WORDS:,}. "
            "Split it, or use the classifier linear."
        )
    return words or [STOP]


def features_of(document: Document) -> list[str]:
    """The names of a document's concept features, the heaviest first."""
    return sorted(document.features, key=lambda name: (-document.features[name], name))


def recurring_features(documents: Sequence[Document]) -> set[str]:
    """The features of enough patients to be saved. Any other could only be learnt by heart."""
    return of_several_patients(documents, (document.features for document in documents))


@frozen
class Numbered:
    """A document as the networks read it."""

    words: NDArray[np.int32] = field(repr=False)
    lines: list[int]
    """The number of words in each line or sentence. A very long one counts as several."""

    def __len__(self) -> int:
        return len(self.words)


class Vocabulary:
    """Numbers words and feature names. `UNKNOWN` stands for every other word."""

    def __init__(self, entries: Sequence[str]) -> None:
        self.entries = list(entries)
        self._numbers = {entry: number for number, entry in enumerate(entries)}

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Vocabulary":
        words = shareable_words(documents, (words_of(document.text) for document in documents))
        return cls([UNKNOWN, STOP, *sorted((words | recurring_features(documents)) - {UNKNOWN, STOP})])

    def number(self, document: Document) -> Numbered:
        """Number the text's words, then add each known feature as one more word."""
        numbers = self._numbers
        added = [numbers[name] for name in features_of(document) if name in numbers]
        text = [numbers.get(word, 0) for word in words_of(document.text)]
        words = np.array([*text, *added, numbers[STOP]] if added else text, np.int32)
        lines = np.diff(np.flatnonzero(words == numbers[STOP]), prepend=-1).tolist()
        return Numbered(
            words, [min(_LONGEST_LINE, rest) for size in lines for rest in range(size, 0, -_LONGEST_LINE)]
        )

    def spell(self, document: Numbered) -> list[str]:
        return [self.entries[number] for number in document.words.tolist()]
