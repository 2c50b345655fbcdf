"""Writes an index a batch at a time, holding only a few numbers for each name in memory."""

import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np
from more_itertools import chunked
from numpy.typing import NDArray
from xxhash import xxh3_128

from medaug_core.corpus import atomic_file
from medaug_core.english import uninverted
from medaug_core.errors import InputError, PluginError
from medaug_core.execution import Progress, no_progress, rare_collections
from medaug_core.lexicon import normal_form
from medaug_core.lexicon.collector import PhraseCollector
from medaug_core.lexicon.index import FORMAT, MAGIC, Header, Index, Record, Recorded, id_key
from medaug_core.plugins.protocols import Ontology
from medaug_core.records import Concept

_BATCH = 2000


def build_index(ontology: Ontology, path: Path, progress: Progress = no_progress) -> Index:
    """Index `ontology` at `path`. If that fails, what was there stays whole."""
    with atomic_file(path) as file, rare_collections():
        writer = _IndexWriter(file)
        for batch in chunked(_records(ontology), _BATCH):
            writer.add(batch)
            progress(len(batch))
        writer.finish(ontology)
    return Index(path)


def _records(ontology: Ontology) -> Iterator[Record]:
    return ontology.records() if isinstance(ontology, Recorded) else map(_record_of, ontology.concepts())


def _record_of(concept: Concept) -> Record:
    if not (isinstance(concept, Concept) and concept.id and concept.name):
        raise PluginError("An ontology must give Concepts, each with an id and a name.")
    return Record.of(concept)


class _IndexWriter:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._digest = xxh3_128()
        self._prefixes: dict[str, None] = {}
        self._phrases = PhraseCollector()
        self._rows = 0
        self._pieces: dict[str, list[NDArray[Any]]] = defaultdict(list)
        self._pieces["sizes"].append(np.array([file.write(MAGIC)], np.uint64))

    def add(self, records: list[Record]) -> None:
        encoded = list(map(msgspec.msgpack.Encoder().encode, records))
        self._file.write(joined := b"".join(encoded))
        self._digest.update(joined)
        self._pieces["sizes"].append(np.fromiter(map(len, encoded), np.uint64))
        ids = [record.id for record in records]
        self._pieces["id_keys"].append(np.fromiter(map(id_key, ids), np.uint64))
        self._prefixes.update(dict.fromkeys([each.rpartition(":")[0] for each in ids]))
        self._add_names([record.names for record in records])
        self._rows += len(records)

    def _add_names(self, names_by_record: list[list[str]]) -> None:
        """Add each name as it is written and, if it is inverted, in reading order too."""
        names = list(chain.from_iterable(names_by_record))
        counts = np.fromiter(map(len, names_by_record), np.intp)
        owners = np.repeat(np.arange(len(counts)), counts)
        places = np.arange(len(names)) - (np.cumsum(counts) - counts)[owners]
        inverted = [number for number, name in enumerate(names) if ", " in name]
        turned = {
            number: form
            for number, owner in zip(inverted, owners[inverted].tolist(), strict=True)
            if (form := uninverted(names[number])) not in names_by_record[owner]
        }
        numbers = np.concatenate([np.arange(len(names)), np.fromiter(turned, np.intp)])
        numbers = numbers[self._phrases.add([*names, *turned.values()])]
        self._pieces["name_rows"].append((owners[numbers] + self._rows).astype(np.uint32))
        self._pieces["name_places"].append(places[numbers].astype(np.uint32))

    def finish(self, ontology: Ontology) -> None:
        if not any(map(len, self._pieces["name_rows"])):
            raise InputError("The ontology has no concepts. Check its file and any filters.")
        header = Header(
            format=FORMAT,
            normal_form=normal_form.VERSION,
            release=ontology.release,
            notice=getattr(ontology, "notice", ""),
            licensed=getattr(ontology, "licensed", False),
            settles_abbreviations=getattr(ontology, "settles_abbreviations", False),
            digest=self._digest.hexdigest(),
            prefixes=[prefix for prefix in self._prefixes if prefix],
            arrays={name: self._write(values) for name, values in self._arrays().items()},
        )
        offset = self._file.tell()
        self._file.write(msgspec.json.encode(header) + offset.to_bytes(8, "little"))
        self._file.flush()
        os.fsync(self._file.fileno())

    def _arrays(self) -> dict[str, NDArray[Any]]:
        phrases, name_order = self._phrases.table()
        whole = {name: np.concatenate(pieces) for name, pieces in self._pieces.items()}
        id_order = np.argsort(whole["id_keys"], kind="stable")
        return {
            "offsets": np.cumsum(whole["sizes"]),
            "id_keys": whole["id_keys"][id_order],
            "id_rows": id_order.astype(np.uint32),
            "keys": phrases.keys,
            "marks": phrases.marks,
            "name_rows": whole["name_rows"][name_order],
            "name_places": whole["name_places"][name_order],
        }

    def _write(self, values: NDArray[Any]) -> tuple[str, int, int]:
        self._file.write(bytes(-self._file.tell() % 64))
        offset = self._file.tell()
        self._file.write(values.data)
        return values.dtype.str, len(values), offset
