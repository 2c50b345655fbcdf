"""Says a term plainly or not at all: a wrong explanation, or one in more jargon, is worse than none."""

from collections.abc import Callable
from functools import cached_property
from itertools import compress, starmap
from typing import NamedTuple

import numpy as np

from medaug_core.errors import InputError
from medaug_core.lexicon import Index, key_of
from medaug_core.lexicon.index import Record
from medaug_core.lexicon.store import index_of
from medaug_core.plugins.context import Context
from medaug_core.plugins.protocols import Ontology
from medaug_core.terms.meanings import in_dictionary, in_glossary, in_ontology, is_abbreviation
from medaug_core.terms.plainness import Reader
from medaug_core.terms.wordings import spelt_out, wordings_of
from medaug_core.terms.words import WordJudge

DICTIONARY = "wordnet"
"""The ontology that is asked last, if it is installed. Unlike the others, it has everyday senses too."""

_EVERYDAY = 4.2
"""The Zipf frequency from which a term needs no explanation."""
_OR = "; or "


class _Hard(NamedTuple):
    """A term that needs explaining."""

    text: str
    key: int
    ease: float


class Explainer:
    """Asks the user's glossaries, then the other ontologies in use, then the dictionary."""

    def __init__(self, context: Context, judge: WordJudge) -> None:
        self._context, self._read = context, Reader(judge)
        indexes = context.lexicon_or_empty.indexes
        self.glossaries = [index for index in indexes.values() if index.settles_abbreviations]
        self._ontologies = [
            index for name, index in indexes.items() if index not in self.glossaries and name != DICTIONARY
        ]

    @cached_property
    def dictionary(self) -> Index | None:
        """It is opened only when a term needs it, since its index takes a while to build the first time."""
        return None if self.dictionary_source is None else index_of(DICTIONARY, self._context)

    @cached_property
    def notices(self) -> str:
        """The credit that the sources of the explanations ask for."""
        sources = [*self.glossaries, *self._ontologies, self.dictionary_source]
        return "\n".join(filter(None, (getattr(source, "notice", "") for source in sources)))

    @cached_property
    def dictionary_source(self) -> Ontology | None:
        try:
            return self._context.ontology(DICTIONARY)
        except InputError:
            if DICTIONARY in self._context.settings.options:
                raise
            return None

    def __call__(self, terms: list[str]) -> list[str | None]:
        own = self._from_glossaries(terms) if self.glossaries else {}
        spellings = [term if is_abbreviation(term) else " ".join(term.lower().split()) for term in terms]
        published = self._from_published(list(dict.fromkeys(spellings)))
        return [own.get(term) or published.get(each) for term, each in zip(terms, spellings, strict=True)]

    def of_long_forms(self, long_forms: list[str]) -> list[str | None]:
        """Explain abbreviations by what they stand for, which may be plain enough itself."""
        is_plain = (~self._read(long_forms).has_jargon).tolist()
        return [
            explanation or (" ".join(long_form.split()) if plain else None)
            for long_form, explanation, plain in zip(long_forms, self(long_forms), is_plain, strict=True)
        ]

    def _from_glossaries(self, terms: list[str]) -> dict[str, str]:
        """The user's own words are taken as they are. Each sense of an abbreviation is given."""
        entries = {term: own for term in terms if (own := in_glossary(term, self.glossaries))}
        long_forms = [spelt_out(*each) for own in entries.values() for each in own if not each[0].definition]
        plain = self._from_published(list(compress(long_forms, self._read(long_forms).has_jargon.tolist())))

        def explain(record: Record, place: int) -> str:
            return record.definition or plain.get(long_form := spelt_out(record, place), long_form)

        return {term: _OR.join(dict.fromkeys(starmap(explain, own))) for term, own in entries.items()}

    def _from_published(self, terms: list[str]) -> dict[str, str]:
        eases = zip(terms, self._read(terms).ease.tolist(), strict=True)
        hard = [_Hard(term, key_of(term), ease) for term, ease in eases if ease < _EVERYDAY]
        found: dict[str, str] = {}
        for index in self._ontologies:
            found |= self._from(index, in_ontology, hard)
            hard = [term for term in hard if term.text not in found]
        if hard and self.dictionary is not None:
            found |= self._from(self.dictionary, in_dictionary, hard)
        return found

    def _from(
        self, index: Index, meanings_of: Callable[[str, int, Index], list[Record]], terms: list[_Hard]
    ) -> dict[str, str]:
        """Explain every meaning that a term has in `index`, each by its first plain wording, or none."""
        keys, wanted = index.phrases.keys, np.array([term.key for term in terms], np.uint64)
        is_named = keys.searchsorted(wanted) < keys.searchsorted(wanted, "right")
        offers = {
            term: [wordings_of(term.text, term.key, each) for each in meanings_of(term.text, term.key, index)]
            for term in compress(terms, is_named.tolist())
        }
        wordings = [each for meanings in offers.values() for own in meanings for each in own]
        read = self._read(wordings)
        ease_of = dict(zip(wordings, np.where(read.has_jargon, 0, read.ease).tolist(), strict=True))
        found = {}
        for term, meanings in offers.items():
            plain = [next((each for each in own if ease_of[each] > term.ease), "") for own in meanings]
            if plain and all(plain):
                found[term.text] = _OR.join(dict.fromkeys(plain))
        return found
