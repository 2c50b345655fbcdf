"""The other words that a concept offers for its term."""

import re

from medaug_core.english import uninverted
from medaug_core.lexicon.index import Record
from medaug_core.records import Group, Kind, Scope
from medaug_core.terms.meanings import SAME, is_own_name

_LONGEST = 200
_ASIDE = re.compile(r" \([^()]*\)|^\([^()]*\)")
_STATEMENT_END = re.compile(r"[;.](?<!\b[A-Za-z]\.)(?<!etc\.)(?<!vs\.)(?: |$)")
# What follows these only adds detail, so what comes before them is true on its own.
_DETAIL = re.compile(
    r" (?=(?:usually|often|typically|especially|commonly|sometimes|such as|resulting|manifested"
    r"|(?:caused|accompanied) by|(?:leading|due) to|associated with) )"
)
_UNFINISHED = re.compile(r"\b(?:is|are|be|or|and|not|most|more|that|which|often|sometimes|\w+ly)$")
_FEWEST_WORDS = 5
_STEM, _LONGEST_STEM = 5, 8
_WELL_NAMED = ((Group.DISORDER,), (Group.ANATOMY,))
"""In other groups, other names are mostly brands and slang."""


def spelt_out(record: Record, place: int) -> str:
    """A glossary gives an abbreviation's long form right after it, unless that is the concept's name."""
    follows = place + 1 < len(record.names) and record.kinds[place + 1] is Kind.TERM
    return record.names[place + 1] if follows else uninverted(record.names[0])


def wordings_of(term: str, key: int, record: Record) -> list[str]:
    """Lay names, then the definition, then other names. None has the term, or its stem, in it."""
    wordings = []
    if Kind.LAY in record.kinds:
        wordings += [name for scope in SAME for name in _names(record, Kind.LAY, scope)]
    if record.definition:
        wordings += _statements_of(record.definition)
    if record.types[:1] in _WELL_NAMED:
        others = [
            name for name in _names(record, Kind.TERM, Scope.EXACT)[1:] if " " in name and "," not in name
        ]
        # Two synonyms of one name need not be each other's.
        wordings += others if others and is_own_name(key, record) else []
    stem = " " + (term if " " in term else term[: max(_STEM, len(term) - 4)][:_LONGEST_STEM])
    stem = stem.lower().removesuffix("s")
    return [each for each in wordings if stem not in f" {each.lower()}"]


def _names(record: Record, kind: Kind, scope: Scope) -> list[str]:
    names = zip(record.names, record.kinds, record.scopes, strict=True)
    return [name for name, its_kind, its_scope in names if its_kind is kind and its_scope is scope]


def _statements_of(definition: str) -> list[str]:
    """A definition's first statement without its asides, and then that with less and less detail."""
    without_asides = _ASIDE.sub("", definition) if "(" in definition else definition
    statement = _STATEMENT_END.split(without_asides, maxsplit=1)[0].strip()
    shorter = [statement[: detail.start()].removesuffix(",") for detail in _DETAIL.finditer(statement)]
    whole = [each for each in shorter if len(each.split()) >= _FEWEST_WORDS and not _UNFINISHED.search(each)]
    return [each for each in (statement, *reversed(whole)) if 0 < len(each) <= _LONGEST]
