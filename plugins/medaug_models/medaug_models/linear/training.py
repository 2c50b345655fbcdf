"""Fits the support vector machine, and calibrates its scores on folds that keep each group whole."""

import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from scipy.special import log_softmax, softmax
from sklearn.svm import LinearSVC

from medaug_core.corpus import Split

Scores = NDArray[np.float64]

_USUAL_SLOPE = 4.0
_SMALL_CLASS_BONUS = 0.2


class Solution(NamedTuple):
    """The probabilities are `softmax(rows @ coefficients + intercepts)`."""

    coefficients: Scores
    intercepts: Scores
    held_out_rows: list[int]
    held_out_probabilities: Scores


def solve(
    rows_fitted_on: Callable[[Sequence[int]], sparse.csr_matrix],
    classes: NDArray[np.intp],
    folds: Sequence[Split],
    c: float,
    seed: int,
) -> Solution:
    """`rows_fitted_on` gives every row's features, with a vocabulary and scaling from just the rows named."""
    coefficients, intercepts = _machine(rows_fitted_on(range(len(classes))), classes, c, seed)
    tested = [row for fold in folds for row in fold.test]
    scores = np.zeros((len(classes), len(intercepts)))
    lengths = []
    for fold in folds:
        rows = rows_fitted_on(fold.train)
        fold_coefficients, fold_intercepts = _machine(rows[fold.train], classes[fold.train], c, seed)
        scores[fold.test] = rows[fold.test] @ fold_coefficients + fold_intercepts
        lengths.append(np.linalg.norm(fold_coefficients))
    slope, shifts = _calibration(scores[tested], classes[tested])
    held_out = softmax(slope * scores[tested] + shifts, axis=1)
    if folds and len(intercepts) > 2:
        # More rows spread the classes' scores further, and only about half of that is earned by accuracy.
        slope *= float(np.sqrt(np.mean(lengths) / np.linalg.norm(coefficients)))
    return Solution(slope * coefficients, slope * intercepts + shifts, tested, held_out)


def _machine(
    rows: sparse.csr_matrix, classes: NDArray[np.intp], c: float, seed: int
) -> tuple[Scores, Scores]:
    # 0.1 is liblinear's own tolerance; scikit-learn's stricter one takes longer to find the same labels.
    machine = LinearSVC(C=c, class_weight="balanced", dual=True, tol=0.1, random_state=seed % 2**32)
    # It warns of small classes and of slow convergence.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        machine.fit(rows, classes)
    sides = np.array([-0.5, 0.5]) if len(machine.classes_) == 2 else 1.0
    # A class's few rows cover little of it, so that its new members score too low even with balanced weights.
    bonus = _SMALL_CLASS_BONUS / np.sqrt(np.bincount(classes))
    return machine.coef_.T * sides, machine.intercept_ * sides + bonus


def _calibration(scores: Scores, classes: NDArray[np.intp]) -> tuple[float, Scores]:
    """Platt's slope and shift for two classes. More get only a slope, as shifts bury small classes."""
    side = np.array([0.0, 1.0]) if scores.shape[1] == 2 else np.zeros(scores.shape[1])

    def loss(point: Scores) -> float:
        logs = log_softmax(_USUAL_SLOPE * np.exp(point[0]) * scores + point[1] * side, axis=1)
        # The prior keeps a handful of rows, or perfectly separated ones, from giving certainty.
        return float(point @ point / 2 - logs[np.arange(len(classes)), classes].sum())

    slope, shift = optimize.minimize(loss, np.zeros(2), bounds=[(-8, 8)] * 2).x.round(3)
    return float(_USUAL_SLOPE * np.exp(slope)), shift * side
