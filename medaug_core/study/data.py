"""Reads a study's rows and splits them, before anything is rewritten or learnt."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import field, frozen

from medaug_core.classify.fitting import check_documents
from medaug_core.corpus import (
    Separated,
    Split,
    draw_subset,
    hold_out,
    k_folds,
    link_duplicates,
    read_documents,
    separate,
)
from medaug_core.corpus.cells import listed
from medaug_core.corpus.labels import spellings
from medaug_core.errors import InputError
from medaug_core.records import Document
from medaug_core.study.spec import Study

DEFAULT_FOLDS = 5
_RUNS_BY_DEFAULT = 10
_MEANS_PRESENT = ("1", "true", "yes", "y", "positive", "pos", "present")


@frozen(eq=False)
class Trial:
    """The rows and seed that every arm and classifier gets alike, so that their runs are paired."""

    size: int | None
    """The training size asked for, or None for the whole training part."""
    seed: int
    fold: int
    train: list[int] = field(repr=False)
    test: list[int] = field(repr=False)
    part: int
    """The size of the training part that `train` is drawn from."""


@frozen(kw_only=True)
class Rows:
    """The documents of both files in one list, in groups that no split divides."""

    documents: list[Document] = field(repr=False)
    numbers: list[int] = field(repr=False)
    """Each document's row in its own file, from 0."""
    hashes: list[tuple[str, str]]
    largest_near_duplicate_group: int
    largest_group: int
    copies: int
    """Rows that `augment` had added to the files. They are left out, so that the original is original."""
    separated: Separated | None

    @property
    def labels(self) -> list[str]:
        return sorted({str(document.label) for document in self.documents})

    def at(self, positions: Sequence[int]) -> list[Document]:
        return [self.documents[row] for row in positions]

    def __str__(self) -> str:
        facts = [f"Rows in the largest group of near-duplicates: {self.largest_near_duplicate_group:,}."]
        if dropped := self.separated:
            facts.append(
                f"Training rows dropped: {dropped.repeats:,} that repeat a test row, and "
                f"{dropped.shared_patients:,} more that share a patient with one."
            )
        if self.copies:
            facts.append(f"Rows left out as copies that augment made: {self.copies:,}.")
        return " ".join(facts)


def read_rows(study: Study) -> Rows:
    data = study.data
    files = [(data.train, data.sheet), *([(data.test, data.test_sheet or data.sheet)] if data.test else [])]
    sources = [data.source(study.locate(path), sheet) for path, sheet in files]
    written, *test = [read_documents(source, no_groups=data.no_groups) for source in sources]
    numbers = [row for row, document in enumerate(written) if not document.copy]
    train = [written[row] for row in numbers]
    check_documents(train)
    separated = separate(train, *test) if test else None
    parts = [separated.train, separated.test] if separated else [link_duplicates(train)]
    if separated:
        numbers = [numbers[row] for row in separated.train_rows] + separated.test_rows
    return Rows(
        documents=[document for part in parts for document in part.documents],
        numbers=numbers,
        hashes=[(source.path.name, _sha256(source.path)) for source in sources],
        largest_near_duplicate_group=max(part.largest_near_duplicate_group for part in parts),
        largest_group=max(part.largest_group for part in parts),
        copies=len(written) - len(train) + (separated.test_copies if separated else 0),
        separated=separated,
    )


def folds_of(study: Study) -> int | None:
    """The number of folds asked for, or None if there is one test set."""
    data = study.data
    return None if data.test or data.test_fraction is not None else data.folds or DEFAULT_FOLDS


def trials_of(study: Study, rows: Rows) -> list[Trial]:
    sizes = sorted(set(study.data.train_sizes), key=lambda size: math.inf if size is None else size)
    trials = []
    for seed, fold, split in _splits(study, rows):
        part = rows.at(split.train)
        for size in sizes:
            drawn = split.train
            if size is not None:
                _check_size(size, len(part), len({document.label for document in part}))
                drawn = [split.train[place] for place in draw_subset(part, size, seed)]
            trials.append(Trial(size, seed, fold, drawn, split.test, len(part)))
    return trials


def positive_label(study: Study, rows: Rows) -> str | None:
    """Of two classes: the one named, or one spelt like "yes", or else the rarer."""
    labels, named = rows.labels, study.data.positive_label
    if len(labels) != 2:
        if named is not None or study.metric in ("auroc", "auprc"):
            raise InputError(f"positive_label, auroc and auprc need two classes, not {len(labels):,}.")
        return None
    if named is not None:
        if (label := spellings([named], preferred=labels).get(named)) not in labels:
            raise InputError(f"positive_label is {named!r}, but the labels are {listed(labels)}.")
        return label
    counts = Counter(document.label for document in rows.documents)
    return min(reversed(labels), key=lambda label: (label.lower() not in _MEANS_PRESENT, counts[label]))


def _splits(study: Study, rows: Rows) -> Iterator[tuple[int, int, Split]]:
    """Each seed deals its folds anew. A single test set is the same for every seed."""
    folds = folds_of(study)
    seeds = range(study.seeds or math.ceil(_RUNS_BY_DEFAULT / (folds or 1)))
    if folds:
        for seed in seeds:
            yield from ((seed, *numbered) for numbered in enumerate(k_folds(rows.documents, folds, seed)))
        return
    if rows.separated:
        count = len(rows.separated.train_rows)
        split = Split(list(range(count)), list(range(count, len(rows.documents))))
        check_documents(rows.documents[:count])
        _refuse_other_labels(*split.of(rows.documents))
    else:
        split = hold_out(rows.documents, study.data.test_fraction or 0, seed=0)
    yield from ((seed, 0, split) for seed in seeds)


def _refuse_other_labels(train: Sequence[Document], test: Sequence[Document]) -> None:
    known, asked = ({str(document.label) for document in part} for part in (train, test))
    if known.isdisjoint(asked):
        raise InputError(
            f"The two files have no label in common: the training file has {listed(sorted(known))}."
        )


def _check_size(size: int, available: int, classes: int) -> None:
    if not classes <= size <= available:
        raise InputError(
            f"train_sizes has {size:,}, but a size must be from {classes:,} (a row for each class) to "
            f'{available:,} (a training part). Write "all" for the whole part.'
        )


def _sha256(path: Path) -> str:
    """Of a file as `sha256sum` gives it, and of a folder's files in the order of their names."""
    digest = hashlib.sha256()
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file():
            with file.open("rb") as content:
                hashlib.file_digest(content, lambda: digest)
    return digest.hexdigest()
