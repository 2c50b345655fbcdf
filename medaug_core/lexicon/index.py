"""One ontology on disk: a read-only, memory-mapped file that any number of processes can share.

The file is `MAGIC`, the concepts as MessagePack records, the arrays, a JSON `Header`, and that header's
offset in 8 bytes. Numbers are little-endian.
"""

import mmap
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from medaug_core.errors import InputError
from medaug_core.lexicon.phrases import PhraseTable
from medaug_core.records import Concept, Kind, Scope, Synonym

MAGIC = b"medaug index\n\0\0\0"
FORMAT = 1

_READS_BETWEEN_RELEASES = 2000


class Header(msgspec.Struct, kw_only=True):
    format: int
    normal_form: int
    release: str
    notice: str
    licensed: bool
    settles_abbreviations: bool
    digest: str
    """A hash of all the concepts."""
    prefixes: list[str]
    """The prefixes of the concepts' ids, in order of first use, which is their order in a tie."""
    arrays: dict[str, tuple[str, int, int]]
    """Each array's type, length and offset."""


class Record(msgspec.Struct, array_like=True, gc=False):
    """A concept as it is stored. Its first name is the preferred one."""

    id: str
    names: list[str]
    scopes: list[Scope]
    kinds: list[Kind]
    types: tuple[str, ...]
    parents: tuple[str, ...]
    definition: str | None
    xrefs: tuple[str, ...]
    tree: tuple[str, ...]

    @classmethod
    def of(cls, concept: Concept) -> "Record":
        return cls(
            concept.id,
            [concept.name, *[synonym.text for synonym in concept.synonyms]],
            [Scope.EXACT, *[synonym.scope for synonym in concept.synonyms]],
            [Kind.TERM, *[synonym.kind for synonym in concept.synonyms]],
            concept.types,
            concept.parents,
            concept.definition,
            concept.xrefs,
            concept.tree,
        )

    def concept(self) -> Concept:
        preferred, *synonyms = map(Synonym, self.names, self.scopes, self.kinds)
        return Concept(
            self.id,
            preferred.text,
            synonyms,
            self.parents,
            self.types,
            self.definition,
            self.xrefs,
            self.tree,
        )


class Recorded(ABC):
    """The base of an ontology of millions, whose records are indexed without becoming `Concept`s first."""

    @abstractmethod
    def records(self) -> Iterator[Record]: ...

    def concepts(self) -> Iterator[Concept]:
        return map(Record.concept, self.records())


_decode_record = msgspec.msgpack.Decoder(Record).decode


def id_key(concept_id: str) -> int:
    return xxh3_64_intdigest(concept_id.encode())


class Index(Recorded):
    """An open index file. It is an `Ontology` too, so it can be filtered or indexed again."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            self.header = self._read_header()
            arrays = {name: np.frombuffer(self._map, *place) for name, place in self.header.arrays.items()}
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, msgspec.DecodeError):
            raise self._damaged() from None
        self._arrays: dict[str, NDArray[Any]] = arrays
        self._reads = 0
        self.phrases = PhraseTable(arrays["keys"], arrays["marks"])
        self.release, self.notice = self.header.release, self.header.notice
        self.licensed = self.header.licensed
        self.settles_abbreviations = self.header.settles_abbreviations

    def __reduce__(self) -> tuple[Any, ...]:
        return Index, (self.path,)

    def __len__(self) -> int:
        return len(self._arrays["id_keys"])

    def records(self) -> Iterator[Record]:
        return map(self._record, range(len(self)))

    def records_with_id(self, concept_id: str) -> list[Record]:
        keys, wanted = self._arrays["id_keys"], np.uint64(id_key(concept_id))
        rows = self._arrays["id_rows"][keys.searchsorted(wanted) : keys.searchsorted(wanted, "right")]
        return [record for record in map(self._record, rows.tolist()) if record.id == concept_id]

    def names_with_key(self, key: int) -> list[tuple[Record, int]]:
        """Give each name with this key as its record and its place in that record's names."""
        rows = self.phrases.rows(key)
        owners = self._arrays["name_rows"][rows.start : rows.stop].tolist()
        places = self._arrays["name_places"][rows.start : rows.stop].tolist()
        records = {row: self._record(row) for row in set(owners)}
        return [(records[row], place) for row, place in sorted(zip(owners, places, strict=True))]

    def _record(self, row: int) -> Record:
        self._reads += 1
        if self._reads % _READS_BETWEEN_RELEASES == 0 and hasattr(mmap, "MADV_DONTNEED"):
            # Scattered reads would in time map every record, and count them all as this process's memory.
            self._map.madvise(mmap.MADV_DONTNEED, 0, int(self._arrays["offsets"][-1]))
        start, end = self._arrays["offsets"][row : row + 2].tolist()
        try:
            return _decode_record(self._map[start:end])
        except (ValueError, msgspec.DecodeError):
            raise self._damaged() from None

    def _damaged(self) -> InputError:
        return InputError(f"{self.path} is damaged or is not a medaug index. Build it again.")

    def _read_header(self) -> Header:
        if self._map[: len(MAGIC)] != MAGIC:
            raise ValueError
        fields = msgspec.json.decode(self._map[int.from_bytes(self._map[-8:], "little") : -8])
        if fields["format"] > FORMAT:
            raise InputError(f"{self.path} was made by a newer medaug (format {fields['format']}). Upgrade.")
        return msgspec.convert(fields, Header)
