"""Puts each proposed edit before every guard, and mends the article before those that pass."""

import re
from bisect import bisect_left
from functools import lru_cache

from medaug_core.augment.guards import meaning
from medaug_core.augment.guards.protected import Protected
from medaug_core.augment.guards.surroundings import Place
from medaug_core.english import article_for
from medaug_core.mentions import MentionTable, Sense
from medaug_core.plugins.context import Context
from medaug_core.records import Edit

_ARTICLE = re.compile(r"(?<![\w/-])(an?)(\s+[\"“‘(]?)$", re.IGNORECASE)
_LETTER_NOT_ARTICLE = re.compile(r"[\w,] A\s")


class Guards:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._protected = Protected(context.settings.protect, context.settings.protect_patterns)
        self._keeps_meaning = lru_cache(maxsize=2**16)(self._check_meaning)

    def passed(self, edits: list[list[Edit]], mentions: MentionTable) -> list[list[Edit]]:
        """Give the safe ones of each text's edits, which are in order."""
        starts = mentions.starts.tolist()
        return [self._passed(own, i, mentions, starts) if own else own for i, own in enumerate(edits)]

    def _passed(
        self, edits: list[Edit], document: int, mentions: MentionTable, starts: list[int]
    ) -> list[Edit]:
        text, senses = mentions.texts[document], mentions.senses
        low, high = mentions.bounds[document], mentions.bounds[document + 1]
        safe: list[Edit] = []
        for edit in edits:
            row = bisect_left(starts, edit.end, low, high) - 1
            sense = senses[row] if row >= low and starts[row] + len(senses[row].text) > edit.start else None
            if sense and (starts[row] != edit.start or sense.text != edit.old):
                continue
            follows_mention = row > low and starts[row - 1] + len(senses[row - 1].text) == edit.start - 1
            if self._keeps_meaning(edit.old, edit.new, sense) and Place(text, edit).allows(
                sense, follows_mention
            ):
                safe.append(_with_article(text, edit, safe[-1].end if safe else 0))
        return self._protected.spared(text, safe)

    def _check_meaning(self, old: str, new: str, sense: Sense | None) -> bool:
        if not meaning.keeps_facts(old, new):
            return False
        if sense is None:
            return True
        lexicon = self._context.lexicon_or_empty
        return meaning.is_trustworthy(sense, new) and meaning.is_same_concept(sense, new, lexicon)


def _with_article(text: str, edit: Edit, earliest: int) -> Edit:
    """Take an "a" or "an" before the edit into it, if the new words need the other."""
    match = _ARTICLE.search(text, max(earliest, edit.start - 6), edit.start)
    if not match or match[1].lower() == (article := article_for(edit.new)):
        return edit
    start = match.start()
    if edit.old.isupper() and edit.new.isupper() and match[1].isupper():
        article = article.upper()
    elif _LETTER_NOT_ARTICLE.match(text, max(0, start - 2)):
        return edit
    elif match[1][0].isupper():
        article = article.capitalize()
    return Edit(start, edit.end, text[start : edit.end], article + match[2] + edit.new, edit.concept)
