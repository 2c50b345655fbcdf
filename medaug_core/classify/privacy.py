"""Which words of the training text a saved model may hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from medaug_core.records import Document

MIN_PATIENTS = 2
"""A saved model holds a word only if the texts of this many groups contain it."""

_LONGEST_WORD = 40
# Three digits make a date, a record or a telephone number, but leave IL6, CD34 and L5S1 alone.
_IDENTIFIER = re.compile(r"(?:\d\D*){3}|@|://|^www\.|^(?=.{6}).*\d[^\W\d]+\d", re.IGNORECASE)


def is_identifier(token: str) -> bool:
    """Whether a token is shaped like a record number, date, code or address."""
    return len(token) > _LONGEST_WORD or (not token.isalpha() and _IDENTIFIER.search(token) is not None)


def shareable_words(documents: Sequence[Document], tokens: Iterable[Iterable[str]]) -> set[str]:
    """The words that a model may hold, given each document's tokens. Fit nothing on any other word."""
    return {word for word in of_several_patients(documents, tokens) if not is_identifier(word)}


def of_several_patients(documents: Sequence[Document], names: Iterable[Iterable[str]]) -> set[str]:
    """The names that `MIN_PATIENTS` groups have, given each document's words or features."""
    names_of: dict[str | int, set[str]] = defaultdict(set)
    for row, (document, own) in enumerate(zip(documents, names, strict=True)):
        names_of[row if document.group is None else document.group].update(own)
    patients = Counter(name for own in names_of.values() for name in own)
    return {name for name, count in patients.items() if count >= MIN_PATIENTS}
