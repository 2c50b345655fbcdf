"""A linear support vector machine on weighted kinds of features. Only `fit` imports scikit-learn."""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from attrs import asdict
from numpy.typing import NDArray
from safetensors.numpy import load_file, save
from scipy import sparse

from medaug_core import Context, Document, InputError
from medaug_core.corpus import Split, k_folds
from medaug_models.linear import LinearOptions
from medaug_models.linear.scaling import Scaling
from medaug_models.linear.sentences import Sentences
from medaug_models.linear.vocabulary import CONCEPT_KINDS, Vocabulary

FORMAT = 1

_CALIBRATION_FOLDS = 3
_ENOUGH_HELD_OUT = 10_000
"""Rows. Each fold costs a fit, and more would tell a slope or a choice of recipe no better."""
_OPENING_WEIGHT = 0.05
_ENCODER_WEIGHT = 0.5
_NAMES, _ARRAYS, _ENCODER = "linear.json", "linear.safetensors", "encoder"


class Linear:
    def __init__(self, options: LinearOptions, context: Context) -> None:
        self._options, self._context = options, context
        self._sentences: Sentences | None = None
        self.labels: list[str] = []
        self.weights: dict[str, float] = {}
        """What each kind of feature counts for."""

    @property
    def notes(self) -> list[str]:
        """The weights that tuning chose, leaving out the negligible."""
        heaviest = sorted(self.weights.items(), key=lambda item: -item[1])
        shown = [f"{kind} {weight:.2f}" for kind, weight in heaviest if weight >= heaviest[0][1] / 20]
        return [f"Feature weights: {', '.join(shown)}."] if self._options.tune else []

    def fit(self, train: Sequence[Document], validation: Sequence[Document], seed: int) -> None:
        from medaug_models.linear.training import solve

        self.labels = sorted({str(document.label) for document in train})
        classes = np.searchsorted(np.array(self.labels, object), np.array([d.label for d in train], object))
        self._vocabulary, counts = Vocabulary.fit(train)
        if not counts.nnz:
            raise InputError(
                "No word occurs in the texts of two patients, and a model keeps no word that is one "
                "patient's alone. It needs rows from more patients; near-duplicate texts count as one."
            )
        if self._options.encoder:
            self._sentences = Sentences.of(self._options.encoder, self._context)
        self._scaling = Scaling.fit(self._vocabulary, counts, train)
        vectors = self._vectors(train)
        scales = self._weigh(train, _joined(self._scaling(counts), vectors), seed)

        def rows_fitted_on(rows: Sequence[int]) -> sparse.csr_matrix:
            scaling = Scaling.fit(self._vocabulary, counts[rows], [train[row] for row in rows])
            return _joined(scaling(counts), vectors) @ sparse.diags(scales)

        solution = solve(rows_fitted_on, classes, _folds(train, seed), self._options.c, seed)
        self._coefficients = np.ascontiguousarray(solution.coefficients * scales[:, None], np.float32)
        self._intercepts = solution.intercepts
        self.held_out = solution.held_out_rows, solution.held_out_probabilities

    def probabilities(self, documents: Sequence[Document]) -> NDArray[np.float64]:
        if not documents:
            return np.zeros((0, len(self.labels)))
        rows = _joined(self._scaling(self._vocabulary.counts(documents)), self._vectors(documents))
        scores = rows @ self._coefficients + self._intercepts
        odds: NDArray[np.float64] = np.exp(scores - scores.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    def save(self, folder: Path) -> None:
        vocabulary = self._vocabulary
        arrays: dict[str, NDArray[Any]] = {
            "grams": vocabulary.grams,
            "coefficients": self._coefficients,
            "intercepts": self._intercepts,
        }
        (folder / _ARRAYS).write_bytes(save(arrays | asdict(self._scaling)))
        names = {"labels": self.labels, "weights": self.weights, "concepts": vocabulary.concepts}
        (folder / _NAMES).write_text(
            json.dumps({"format": FORMAT, "kinds": vocabulary.kinds, **names}), "utf-8"
        )
        if self._sentences:
            self._sentences.save(folder / _ENCODER)

    def load(self, folder: Path) -> None:
        names = json.loads((folder / _NAMES).read_bytes())
        if names["format"] > FORMAT:
            raise InputError(f"{folder} was made by a newer medaug-models. Upgrade it.")
        arrays = load_file(folder / _ARRAYS)
        self.labels, self.weights = names["labels"], names["weights"]
        self._vocabulary = Vocabulary(
            arrays.pop("grams"), names["concepts"], names["kinds"], arrays["column_kinds"]
        )
        self._coefficients, self._intercepts = arrays.pop("coefficients"), arrays.pop("intercepts")
        self._scaling = Scaling(**arrays)
        if self._options.encoder:
            self._sentences = Sentences.of(str(folder / _ENCODER), self._context)

    def _vectors(self, documents: Sequence[Document]) -> sparse.csr_matrix | None:
        return sparse.csr_matrix(self._sentences.vectors(documents)) if self._sentences else None

    def _weigh(self, train: Sequence[Document], rows: sparse.csr_matrix, seed: int) -> NDArray[np.float64]:
        """Set the weight of each kind, and give the factor for each column that follows from it."""
        from medaug_models.linear.tuning import tuned_weights

        shares = np.sqrt(self._scaling.mean_sizes[CONCEPT_KINDS])
        concepts = self._options.concept_weight * shares / shares.sum()
        defaults = dict(zip(self._vocabulary.kinds, [1, _OPENING_WEIGHT, *concepts], strict=True))
        defaults |= {"sentence vectors": _ENCODER_WEIGHT} if self._sentences else {}
        weights, counted = np.array(list(defaults.values())), self._vocabulary.column_kinds
        kinds = np.pad(counted, (0, rows.shape[1] - len(counted)), constant_values=len(weights) - 1)
        if self._options.tune:
            with suppress(InputError):  # too few groups to validate on, so the defaults stand
                weights = tuned_weights(train, rows, kinds, weights, seed)
        self.weights = dict(zip(defaults, weights.tolist(), strict=True))
        scales: NDArray[np.float64] = np.sqrt(weights)[kinds]
        return scales


def _joined(rows: sparse.csr_matrix, vectors: sparse.csr_matrix | None) -> sparse.csr_matrix:
    return rows if vectors is None else sparse.hstack([rows, vectors], "csr")


def _folds(train: Sequence[Document], seed: int) -> list[Split]:
    try:
        folds = k_folds(train, _CALIBRATION_FOLDS, seed)
    except InputError:
        return []
    return folds[: math.ceil(_ENOUGH_HELD_OUT / len(folds[0].test))]
