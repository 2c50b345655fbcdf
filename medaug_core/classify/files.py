"""Trains on a corpus file, and labels one from file to file."""

import pickle
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from attrs import define, field

from medaug_core.batching import with_results
from medaug_core.classify.model import Model
from medaug_core.classify.saving import Options, check_destination, load_model, save_model
from medaug_core.classify.specs import AUTO
from medaug_core.corpus import Source, extend_table, open_table, read_documents
from medaug_core.corpus.tally import Tally
from medaug_core.execution import Progress, Workers, no_progress
from medaug_core.plugins.context import Context, Settings

_COLUMNS = {"prediction": str, "confidence": float, "probabilities": dict[str, float]}
_DECIMALS = 8
_encode = msgspec.json.Encoder().encode


@define
class Predicted(Tally):
    counts: Counter[str] = field(factory=Counter)
    """The number of rows given each label."""

    def __str__(self) -> str:
        commonest = self.counts.most_common()
        shown = [f"{label} {count:,}" for label, count in commonest[:8]] + ["..."] * (len(commonest) > 8)
        return f"{super().__str__()} Predictions: {', '.join(shown) or 'none'}."


def train_file(
    source: Source | str | Path,
    output: str | Path,
    classifier: str = AUTO.name,
    recipes: str | Iterable[str] = (),
    *,
    copies: int = 1,
    seed: int = 0,
    no_groups: bool = False,
    settings: Settings | None = None,
) -> Model:
    """Fit a model on the labelled rows of `source`, and save it in the folder `output`."""
    from medaug_core.classify.fitting import fit  # which predicting has no need to import

    check_destination(Path(output))
    context = Context(settings)
    if context.settings.ontologies:
        context.lexicon  # noqa: B018 (refuses a wrong name even if no recipe gets to use it)
    documents = read_documents(Source.of(source), no_groups=no_groups)
    model = fit(documents, classifier, recipes=recipes, copies=copies, seed=seed, context=context)
    save_model(model, output)
    return model


def predict_file(
    folder: str | Path,
    source: Source | str | Path,
    output: str | Path,
    *,
    options: Options | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Predicted:
    """Write every row of `source` with the prediction of the model saved in `folder`."""
    workers, label = Workers(jobs), _Labeller(Path(folder).resolve(), options)
    label([""])  # fails early, and rebuilds any outdated index before the workers want it
    summary = Predicted()
    with open_table(Source.of(source)) as table, extend_table(table, output, _COLUMNS) as writer:
        for batch, columns in with_results(table.batches(), label, workers):
            writer.write(batch, columns)
            summary.count(batch)
            summary.counts.update(columns["prediction"])
            progress(len(batch))
    return summary


class _Labeller:
    """Gives a batch's new columns. It travels to workers by its folder, which each opens once."""

    def __init__(self, folder: Path, options: Options | None) -> None:
        self._origin = pickle.dumps((folder, options))
        self._model = load_model(folder, options)

    def __reduce__(self) -> tuple[Any, ...]:
        return _worker_labeller, (self._origin,)

    def __call__(self, texts: list[str]) -> dict[str, list[Any]]:
        probabilities, labels = self._model.probabilities(texts), self._model.labels
        predictions = self._model.decide(probabilities)
        rows = [dict(zip(labels, row, strict=True)) for row in np.round(probabilities, _DECIMALS).tolist()]
        return {
            "prediction": predictions,
            "confidence": [row[label] for row, label in zip(rows, predictions, strict=True)],
            "probabilities": [msgspec.Raw(_encode(row)) for row in rows],
        }


@lru_cache(maxsize=1)
def _worker_labeller(origin: bytes) -> _Labeller:
    return _Labeller(*pickle.loads(origin))
