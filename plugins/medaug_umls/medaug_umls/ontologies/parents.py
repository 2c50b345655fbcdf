"""Finds the parents that a table names. People leave out the prefix, list ids with commas, or give a name."""

import re
from functools import cache, cached_property

from medaug_core import Context
from medaug_core.lexicon import Record
from medaug_umls.ontologies.cells import BETWEEN_CODES, curie, values_of
from medaug_umls.ontologies.inheritance import known_concept

_WORD = re.compile(r"[^\W\d_][a-z]{2}")


class Parents:
    def __init__(self, records: dict[str, Record], context: Context) -> None:
        self._records, self._context = records, context
        self._id_of = cache(self._find)
        self.unknown: dict[str, str] = {}
        """The first child of each parent that was not found."""

    def of(self, child: Record) -> tuple[str, ...]:
        prefix = child.id.rpartition(":")[0]
        ids = []
        for cell in child.parents:
            for written in (cell,) if self._id_of(cell, prefix) else values_of(cell, BETWEEN_CODES):
                if not (found := self._id_of(written, prefix)):
                    self.unknown.setdefault(written, child.id)
                ids.append(found or curie(written, prefix))
        return tuple(dict.fromkeys(ids))

    def _find(self, written: str, prefix: str) -> str | None:
        as_id = curie(written, prefix)
        if as_id in self._records or ("," not in written and known_concept(as_id, self._context)):
            return as_id
        if as_id.removesuffix(".0") in self._records:  # a data frame makes floats of a column with gaps
            return as_id.removesuffix(".0")
        if own := self._ids_by_name.get(written.lower()):
            return own
        # A code such as "C3" is also the name of something unrelated.
        named = self._context.lexicon_or_empty.lookup(written) if _WORD.search(written) else []
        return named[0].id if len(named) == 1 else None

    @cached_property
    def _ids_by_name(self) -> dict[str, str]:
        return {record.names[0].lower(): record.id for record in reversed(self._records.values())}
