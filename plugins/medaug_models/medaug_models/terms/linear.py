"""The classifier `term-linear`. Once fitted it needs only numpy, so it starts at once."""

import gzip
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from medaug_core import Context, Document, InputError
from medaug_models.terms.options import LinearOptions
from medaug_models.terms.subwords import spelling_of, subword_rows

BUNDLED = Path(__file__).parent / "data"
FORMAT = 1
BITS = 18

_FILE = "term-linear.msgpack.gz"
_STEP = 1 / 64
"""Weights are whole multiples of this, so sums are exact on every machine and the file is small."""


class _Stored(msgspec.Struct):
    format: int
    labels: list[str]
    weights: bytes
    """Little-endian int16: a row for each hashed sub-word, then one of intercepts."""
    listed: dict[str, float]


class TermLinear:
    """Scores each label but the first against it, by a word's sub-words."""

    def __init__(self, options: LinearOptions, context: Context) -> None:
        self.labels: list[str] = []
        self.listed: dict[str, float] = {}
        """The second label's log-odds for words whose spelling misleads. Only the bundled model has any."""
        self._options = options
        if options.bundled:
            self.load(BUNDLED)

    def fit(self, train: Sequence[Document], validation: Sequence[Document], seed: int) -> None:
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(C=self._options.inverse_regularisation, solver="newton-cg", tol=1e-5)
        model.fit(_features(train), [str(document.label) for document in train])
        weights = np.vstack([model.coef_.T, model.intercept_])
        against_first = weights if weights.shape[1] == 1 else weights[:, 1:] - weights[:, :1]
        self._weights = np.rint(against_first / _STEP).clip(-(2**15), 2**15 - 1).astype("<i2")
        self.labels, self.listed = model.classes_.tolist(), {}

    def probabilities(self, documents: Sequence[Document]) -> NDArray[np.float64]:
        scores = np.pad(self.log_odds([document.text for document in documents]), ((0, 0), (1, 0)))
        odds: NDArray[np.float64] = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1)[:, None]  # type: ignore[no-any-return]

    def log_odds(self, terms: Sequence[str]) -> NDArray[np.float64]:
        words = list(map(spelling_of, terms))
        rows, counts = subword_rows(words, BITS)
        sums = np.add.reduceat(self._weights.take(rows, axis=0), counts.cumsum() - counts, dtype=np.int64)
        scores: NDArray[np.float64] = (sums / np.sqrt(counts)[:, None] + self._weights[-1]) * _STEP
        scores[:, 0] = list(map(self.listed.get, words, scores[:, 0].tolist()))
        return scores

    def save(self, folder: Path) -> None:
        stored = _Stored(FORMAT, self.labels, self._weights.tobytes(), self.listed)
        (folder / _FILE).write_bytes(gzip.compress(msgspec.msgpack.encode(stored), mtime=0))

    def load(self, folder: Path) -> None:
        fields = msgspec.msgpack.decode(gzip.decompress((folder / _FILE).read_bytes()))
        if fields["format"] > FORMAT:
            raise InputError(f"The model in {folder} was saved by a later medaug-models. Upgrade it.")
        stored = msgspec.convert(fields, _Stored)
        self._weights = np.frombuffer(stored.weights, "<i2").reshape(2**BITS + 1, len(stored.labels) - 1)
        self.labels, self.listed = stored.labels, stored.listed


def _features(documents: Sequence[Document]) -> Any:
    from scipy.sparse import csr_matrix

    rows, counts = subword_rows([spelling_of(document.text) for document in documents], BITS)
    values = np.repeat(counts**-0.5, counts)
    return csr_matrix((values, rows, np.append(0, counts.cumsum())), shape=(len(counts), 2**BITS))
