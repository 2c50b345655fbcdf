"""What would flatter or confuse a classifier in a user's files, as counts and row numbers."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from medaug_core.corpus.documents import Corpus
from medaug_core.corpus.duplicates import Numbers, exact_duplicates, near_duplicates
from medaug_core.corpus.labels import labels_in, spellings
from medaug_core.corpus.linking import shares_patient
from medaug_core.corpus.tables import Source
from medaug_core.records import Document

Groups = list[list[int]]


@frozen
class FileFindings:
    """Rows are numbered from 0, as `source_row` is. Copies that `augment` made are not duplicates."""

    rows: int
    copies: int
    empty_texts: list[int]
    missing_labels: list[int]
    duplicates: Groups
    """Equal texts, but for case and spacing."""
    near_duplicates: Groups
    """Chains of similar texts that are not all equal."""
    conflicting_labels: Groups
    """Equal texts with different labels."""
    near_conflicts: Groups
    """Chains of near-duplicates with different labels."""
    patient_column: str | None
    patients_with_several_rows: int


@frozen
class Overlap:
    """The rows of each file that have a match in the other."""

    train: list[int]
    test: list[int]


@frozen
class Findings:
    train: FileFindings
    test: FileFindings | None = None
    same_text: Overlap | None = None
    similar_text: Overlap | None = None
    """Near-duplicates other than those in `same_text`."""
    same_patient: Overlap | None = None


def check(train: Source, test: Source | None = None) -> Findings:
    """Find duplicates, conflicting labels and, with a test file, what the two files share."""
    corpora = [Corpus.read(source) for source in (train, test) if source]
    sides = [_documents(corpus) for corpus in corpora]
    texts = [document.text for documents in sides for document in documents]
    exact = exact_duplicates(texts)
    similar = near_duplicates(texts, exact)
    cut = len(sides[0])
    in_train = _within(corpora[0], sides[0], exact[:cut], similar[:cut])
    if test is None:
        return Findings(in_train)
    same, near = _shared(exact, cut), _shared(similar, cut)
    patients = np.array(shares_patient(sides[0], sides[1]) + shares_patient(sides[1], sides[0]))
    overlaps = [
        Overlap(np.flatnonzero(found[:cut]).tolist(), np.flatnonzero(found[cut:]).tolist())
        for found in (same, near & ~same, patients)
    ]
    return Findings(in_train, _within(corpora[1], sides[1], exact[cut:], similar[cut:]), *overlaps)


def _patient_column(corpus: Corpus) -> str | None:
    return corpus.table.group_column or next(iter(corpus.likely_patient_columns()), None)


def _documents(corpus: Corpus) -> list[Document]:
    labels = [", ".join(sorted(labels_in(cell))) for cell in corpus.cells(corpus.label_column)]
    spelling = spellings(labels)
    return corpus.documents([spelling.get(label) for label in labels], _patient_column(corpus))


def _shared(numbers: Numbers, cut: int) -> NDArray[np.bool_]:
    return np.isin(numbers, np.intersect1d(numbers[:cut], numbers[cut:]))


def _within(corpus: Corpus, documents: Sequence[Document], exact: Numbers, similar: Numbers) -> FileFindings:
    def repeated(keys: Sequence[object]) -> Groups:
        groups: dict[object, list[int]] = {}
        for row, (key, document) in enumerate(zip(keys, documents, strict=True)):
            if key is not None and not document.copy:
                groups.setdefault(key, []).append(row)
        return [rows for rows in groups.values() if len(rows) > 1]

    def conflicting(groups: Groups) -> Groups:
        return [rows for rows in groups if len({documents[row].label for row in rows} - {None}) > 1]

    duplicates = repeated(exact.tolist())
    near = [rows for rows in repeated(similar.tolist()) if len(set(exact[rows])) > 1]
    unlabelled = [row for row, document in enumerate(documents) if document.label is None]
    patients = _patient_column(corpus)
    returning = repeated([document.group for document in documents]) if patients else []
    return FileFindings(
        rows=len(documents),
        copies=sum(document.copy for document in documents),
        empty_texts=[row for row, document in enumerate(documents) if not document.text.strip()],
        missing_labels=unlabelled if corpus.label_column else [],
        duplicates=duplicates,
        near_duplicates=near,
        conflicting_labels=conflicting(duplicates),
        near_conflicts=conflicting(near),
        patient_column=patients,
        patients_with_several_rows=len(returning),
    )
