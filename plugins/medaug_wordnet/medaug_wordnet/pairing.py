"""Finds the pairs of words that mean the same wherever they stand.

Nothing here sees a sentence, so it cannot choose a sense. Instead it keeps a pair only if nearly all uses of
each word, by the sense counts that come with WordNet, are in senses that the two share.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from itertools import permutations
from typing import Any

import lemminflect

from medaug_core.english import zipf
from medaug_wordnet.medicine import leaning_words, medical_groups
from medaug_wordnet.reader import WordNet
from medaug_wordnet.thesaurus import FIXED_WORDS, Form, Swap
from medaug_wordnet.usage import Usage

# The least share of its uses that the old word, and the new, must have in shared senses. The counts are from
# general English, and nouns are what most often has another sense in medicine.
_LEAST_SHARE = {"n": (0.9, 0.9), "v": (0.7, 0.6), "a": (0.7, 0.6), "r": (0.65, 0.55)}
_LEAST_ZIPF = 2.7
_IDIOMATIC_ZIPF = 5.2

_TAGS: dict[str, dict[str, Form]] = {
    "n": {"NN": "noun", "NNS": "noun"},
    "v": {"VB": "base", "VBZ": "present", "VBD": "past", "VBN": "past", "VBG": "gerund"},
    "a": {"JJ": "adjective"},
    "r": {"RB": "adverb"},
}
_UNIVERSAL_TAG = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_ABSTRACT_NOUNS = {
    f"noun.{name}" for name in ["act", "attribute", "cognition", "communication", "event", "relation"]
}

_PLAIN_WORD = re.compile(r"[a-z]{3,}")
_DEGREE_GLOSS = re.compile(r"degree|extent|intensifier")
_COARSE_USAGE = {"obscenity.n.02", "ethnic_slur.n.01", "disparagement.n.01", "slang.n.02"}
_COARSE_GLOSS = re.compile(
    r"\b(obscene|vulgar|offensive|derogatory|disparaging|slang|informal) (term|word|name|slang|for)"
    r"|sexual|masturbat|prostitut|homosexual|urinat|excrement|fec(es|al)|buttocks|expletive"
)


class Pairing:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._medical = set(medical_groups(wordnet))
        self._leaning = leaning_words(wordnet, self._medical)
        self._usage = Usage(wordnet)
        self._readings = cache(self._find_readings)
        self._is_everyday = cache(self._check_everyday)

    def swaps(self) -> Iterator[Swap]:
        for old, new, pos in sorted(self._attested_pairs()):
            if self._is_everyday(old, pos) and self._is_everyday(new, pos) and not _is_variant(old, new):
                yield from self._inflected_swaps(old, new, pos)

    def _attested_pairs(self) -> set[tuple[str, str, str]]:
        """Words that SemCor has seen in the same sense, if that belongs to no special field or register."""
        pairs = set()
        for synset in self._wordnet.every_synset:
            is_concrete = synset.pos() == "n" and synset.lexname() not in _ABSTRACT_NOUNS
            if not (is_concrete or synset.usage_domains() or synset.topic_domains()):
                words = [lemma.name() for lemma in synset.lemmas() if self._wordnet.uses(lemma)]
                pairs |= {(old, new, _pos_of(synset)) for old, new in permutations(words, 2)}
        return pairs

    def _check_everyday(self, word: str, pos: str) -> bool:
        """Whether a word is neither medical, nor coarse, nor a carrier of facts, in any of its senses."""
        if not _PLAIN_WORD.fullmatch(word) or word in FIXED_WORDS or word in self._leaning:
            return False
        if pos == "a" and zipf(word) > _IDIOMATIC_ZIPF:
            return False
        lemmas = self._wordnet.lemmas(word, pos)
        roots = {root.name() for lemma in lemmas for root in lemma.pertainyms()}
        return (
            roots.isdisjoint(FIXED_WORDS)
            and roots.isdisjoint(self._leaning)
            and not any(lemma.synset() in self._medical for lemma in lemmas)
            and not any(map(_is_coarse, self._wordnet.synsets(word)))
        )

    def _inflected_swaps(self, old: str, new: str, pos: str) -> Iterator[Swap]:
        if pos == "v" and not self._are_built_alike(old, new):
            return
        links = self._usage.shared_links(old, new) if pos == "v" else frozenset()
        shared = set(self._wordnet.synsets(old, pos)) & set(self._wordnet.synsets(new, pos))
        is_degree = pos == "r" and any(_DEGREE_GLOSS.search(each.definition()) for each in shared)
        least_old, least_new = _LEAST_SHARE[pos]
        for old_form, new_form, form in _matching_forms(old, new, pos):
            if (
                zipf(new_form) >= _LEAST_ZIPF
                and FIXED_WORDS.isdisjoint([old_form, new_form])
                and self._share(old_form, shared) >= least_old
                and self._share(new_form, shared) >= least_new
            ):
                before, after = self._usage.neighbours(old, new, old_form, new_form)
                yield Swap(
                    old_form, new_form, old, new, "degree" if is_degree else form, before, after, links
                )

    def _are_built_alike(self, old: str, new: str) -> bool:
        takes_objects_alike = self._usage.takes_objects_alike(_verb_forms(old), _verb_forms(new))
        return takes_objects_alike and not self._usage.takes_bare_infinitive(old)

    def _share(self, form: str, synsets: set[Any]) -> float:
        readings = self._readings(form)
        total = sum(weight for _, weight in readings)
        return sum(weight for lemma, weight in readings if lemma.synset() in synsets) / (total or 1)

    def _find_readings(self, form: str) -> list[tuple[Any, float]]:
        """Every sense of a written form in any part of speech, weighted by its uses and by its rank."""
        return [
            (lemma, self._wordnet.uses(lemma) + 1 / rank)
            for pos in "nvar"
            for base in self._wordnet.base_forms(form, pos)
            for rank, lemma in enumerate(self._wordnet.lemmas(base, pos), start=1)
        ]


def _matching_forms(old: str, new: str, pos: str) -> Iterator[tuple[str, str, Form]]:
    """A form with two readings, as "started" has, needs a synonym with one form for both: not "begin"."""
    matches: dict[tuple[str, Form], set[str | None]] = defaultdict(set)
    for tag, form in _TAGS[pos].items():
        if old_form := _inflected(old, pos, tag):
            matches[old_form, form].add(_inflected(new, pos, tag))
    for (old_form, form), (new_form, *others) in matches.items():
        if new_form and not others and sum(old_form == each for each, _ in matches) == 1:
            yield old_form, new_form, form


def _verb_forms(verb: str) -> set[str]:
    return {form for tag in _TAGS["v"] if (form := _inflected(verb, "v", tag))}


@cache
def _inflected(lemma: str, pos: str, tag: str) -> str | None:
    forms = lemminflect.getAllInflections(lemma, _UNIVERSAL_TAG[pos])
    # Its table leaves out a participle that is the same as the past tense.
    spellings = forms.get(tag) or (forms.get("VBD") if tag == "VBN" else None)
    is_mass_noun = tag == "NNS" and spellings and spellings[0] == lemma
    return spellings[0] if spellings and not is_mass_noun else None


def _is_variant(old: str, new: str) -> bool:
    """Another spelling is no new word, and another ending often is another thing: "minimal", "minimum"."""
    return old[:4] == new[:4] or old in new or new in old or SequenceMatcher(None, old, new).ratio() > 0.8


def _is_coarse(synset: Any) -> bool:
    usages = {usage.name() for usage in synset.usage_domains()}
    return bool(usages & _COARSE_USAGE or _COARSE_GLOSS.search(synset.definition()))


def _pos_of(synset: Any) -> str:
    return "a" if synset.pos() == "s" else str(synset.pos())
