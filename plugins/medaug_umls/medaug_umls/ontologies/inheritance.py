"""Gives concepts whose source says nothing of types the groups that the guards need."""

from collections.abc import Mapping
from itertools import chain

from medaug_core import Concept, Context, Group, InputError
from medaug_core.lexicon import Record

GROUPS = frozenset(group.value for group in Group)


def known_concept(concept_id: str, context: Context | None) -> Concept | None:
    return context.lexicon_or_empty.concept(concept_id) if context else None


def add_groups(records: Mapping[str, Record], context: Context | None, fallback: str | None = None) -> None:
    """A concept with no group takes a parent's, or those that another ontology gives it, or `fallback`."""
    if fallback and fallback.lower() not in GROUPS:
        raise InputError(f"There is no group named {fallback!r}. On offer: {', '.join(Group)}.")
    groups = _inherited_groups(records, context)
    for record in records.values():
        if GROUPS.isdisjoint(record.types):
            record.types = (groups[record.id] or ((fallback.lower(),) if fallback else ())) + record.types


def _inherited_groups(records: Mapping[str, Record], context: Context | None) -> dict[str, tuple[str, ...]]:
    """Search depth first, without recursion, which a long chain of parents would exhaust."""
    groups = {each.id: _groups_in(each) for each in records.values() if not GROUPS.isdisjoint(each.types)}
    waiting = list(records)
    entered = set(groups)
    while waiting:
        current = waiting.pop()
        parents, xrefs = (record.parents, record.xrefs) if (record := records.get(current)) else ((), ())
        if current not in entered:
            entered.add(current)
            waiting += [current, *(parent for parent in parents if parent not in entered)]
        elif current not in groups:
            elsewhere = (_groups_in(known_concept(each, context)) for each in (current, *xrefs))
            groups[current] = next(filter(None, chain(map(groups.get, parents), elsewhere)), ())
    return groups


def _groups_in(concept: Concept | Record | None) -> tuple[str, ...]:
    return tuple(filter(GROUPS.__contains__, concept.types)) if concept else ()
