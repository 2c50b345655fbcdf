"""Writes a text as the one line of plain ASCII that MetaMap can read, and finds the way back."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from attrs import field, frozen

_LETTER_NAME = re.compile(
    r"(?:LATIN|GREEK) (SMALL|CAPITAL) (?:LETTER|LIGATURE) (?:SHARP |FINAL |DOTLESS )?(\w+)"
)
_BY_CATEGORY = {"Pd": "-", "Mn": "", "Cf": ""}
_SPECIAL = {"|": ";", "’": "'", "‘": "'", "−": "-", "µ": "u", "μ": "u", "ß": "ss", "\u200b": " "}

_PARAGRAPH_BREAK = re.compile(r"(?<=[^\W_])(?:[ \t]*\r?\n){2}")
# MetaMap would take a text that starts with "UI - " or "PMID- " for a MEDLINE record, with an id of its own.
_MEDLINE_FIELD = re.compile(r"^((?:pmid|ui) *)-", re.IGNORECASE)


@frozen
class Line:
    source: str = field(repr=False)
    plain: str = field(repr=False)
    origins: Sequence[int] = field(repr=False)
    """For each character of `plain`, its place in `source`."""

    @classmethod
    def of(cls, source: str) -> "Line":
        # A full stop keeps a negation from running on into the next paragraph.
        stopped = _PARAGRAPH_BREAK.sub(lambda match: ".".ljust(len(match[0])), source)
        spellings = list(map(_in_ascii, stopped))
        origins = [place for place, spelling in enumerate(spellings) for _ in spelling]
        # MetaMap trims the line, and counts from what is left.
        plain = "".join(spellings).lstrip()
        origins = origins[len(origins) - len(plain) :]
        return cls(source, _MEDLINE_FIELD.sub(r"\1 ", plain).rstrip(), origins)

    def in_source(self, start: int, end: int) -> tuple[int, int]:
        """The span of the source that became `plain[start:end]`, with the accents on its last letter."""
        start, end = self.origins[start], self.origins[end - 1] + 1
        while end < len(self.source) and unicodedata.category(self.source[end]) == "Mn":
            end += 1
        return start, end


@cache
def _in_ascii(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if character.isascii():
        return character if character.isprintable() else " "
    if letter := _LETTER_NAME.match(unicodedata.name(character, "")):
        return letter[2].lower() if letter[1] == "SMALL" else letter[2].capitalize()
    if character.isdigit():
        return str(unicodedata.digit(character))
    # A letter of another script must not split its word into two that MetaMap knows.
    return "x" if character.isalpha() else _BY_CATEGORY.get(unicodedata.category(character), " ")
