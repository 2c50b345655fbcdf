"""A fitted classifier with all that it needs to label new text."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from attrs import define, field, frozen

from medaug_core.batching import batches_of
from medaug_core.classify.derived import Derived, Enrichment
from medaug_core.classify.threshold import Probabilities, Threshold, decide
from medaug_core.errors import PluginError
from medaug_core.execution import in_turn, rare_collections
from medaug_core.plugins.context import Context
from medaug_core.plugins.protocols import Classifier
from medaug_core.plugins.specs import SubstituterSpec
from medaug_core.records import Document


@frozen
class Trial:
    """A set of recipes that `auto` tried, with its cross-validated scores."""

    recipes: tuple[str, ...]
    accuracy: float
    macro_f1: float


@frozen(kw_only=True)
class Training:
    """How a model was made. It holds counts and names, never text."""

    classifier: str
    recipes: tuple[str, ...]
    options: Mapping[str, Mapping[str, Any]]
    """Every option of each component used, by component name."""
    seed: int
    copies: int
    rows: int
    """The original rows that the classifier learnt from."""
    copy_rows: int
    validation_rows: int
    trials: tuple[Trial, ...] = ()
    """For `auto`, what it tried, starting with plain text."""
    notes: tuple[str, ...] = ()


@define(slots=False, eq=False, kw_only=True)
class Model:
    classifier: Classifier = field(repr=False)
    context: Context = field(repr=False)
    training: Training
    enrichments: tuple[str, ...] = ()
    threshold: Threshold | None = None

    @property
    def labels(self) -> list[str]:
        """The labels, in the order of the columns of `probabilities`."""
        return list(self.classifier.labels)

    def predict(self, texts: Iterable[str], derived: Derived | None = None) -> list[str]:
        return self.decide(self.probabilities(texts, derived))

    def probabilities(self, texts: Iterable[str], derived: Derived | None = None) -> Probabilities:
        """Give a row for each text. Features are taken from `derived`, and added to it, if it is given."""
        batches = [self._probabilities(batch, derived) for batch in batches_of(texts)]
        return np.concatenate([np.zeros((0, len(self.labels))), *batches])

    def decide(self, probabilities: Probabilities) -> list[str]:
        """Each row's label: the likeliest, or the rare one of two if it reaches the threshold."""
        labels = self.labels
        return [labels[column] for column in decide(probabilities, labels, self.threshold).tolist()]

    @cached_property
    def enrichment(self) -> Enrichment:
        return Enrichment(self.enrichments, self.context)

    @in_turn()
    @rare_collections()
    def _probabilities(self, texts: list[str], derived: Derived | None) -> Probabilities:
        features = (
            derived.features_of(texts, self.enrichments, self.context) if derived else self.enrichment(texts)
        )
        documents = [Document(text, features=own) for text, own in zip(texts, features, strict=True)]
        probabilities = np.asarray(self.classifier.probabilities(documents), np.float64)
        if probabilities.shape != (len(texts), len(self.labels)) or not np.isfinite(probabilities).all():
            name = self.training.classifier
            raise PluginError(f"The classifier {name} must give a probability for each text and label.")
        return probabilities


def split_recipes(recipes: Sequence[str], context: Context) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Give the rewrites and the enrichments among `recipes`."""
    enrichments = tuple(name for name in recipes if context.registry.spec(name, SubstituterSpec).enrichment)
    return tuple(name for name in recipes if name not in enrichments), enrichments
