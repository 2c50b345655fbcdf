"""The classifier `transformer`: a linear layer on an encoder's vectors, then, if asked, fine-tuning."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from attrs import evolve
from numpy.typing import NDArray
from torch import Tensor, nn

from medaug_core import Context, Document
from medaug_models.networks.encoder import BATCHING, TextEncoder, Windows
from medaug_models.networks.hardware import choose_device
from medaug_models.networks.options import Schedule, TransformerOptions
from medaug_models.networks.stored import opened_network, save_network
from medaug_models.networks.training import Examples, outputs_of, probabilities_of, train_network
from medaug_models.networks.vocabulary import features_of, recurring_features

_ENCODER = "encoder"
_HEAD_SCHEDULE = Schedule(learning_rate=1e-3, epochs=200, patience=10, precision="float32")
_ADDED_CONCEPTS = 20


class Head(nn.Module):
    """Classifies vectors, which it first centres and scales as it would the `examples`."""

    centre: Tensor
    spread: Tensor

    def __init__(self, examples: Tensor, classes: int) -> None:
        super().__init__()
        self.register_buffer("centre", examples.mean(dim=0))
        self.register_buffer("spread", (examples - self.centre).std().clamp(min=1e-3))
        self.dropout = nn.Dropout(0.3)
        self.weight = nn.Parameter(torch.zeros(classes, examples.shape[1]))
        self.bias = nn.Parameter(torch.zeros(classes))

    def forward(self, vectors: Sequence[Tensor]) -> Tensor:
        scaled = (torch.stack(list(vectors)).to(self.centre.device) - self.centre) / self.spread
        return nn.functional.linear(self.dropout(scaled), self.weight, self.bias)


class TransformerClassifier:
    def __init__(self, options: TransformerOptions, context: Context) -> None:
        self.labels: list[str] = []
        self._options = options
        self._context = context

    def fit(self, train: Sequence[Document], validation: Sequence[Document], seed: int) -> None:
        options = self._options
        self._encoder = TextEncoder(options.model, options.window).to(choose_device(options.device))
        self.labels = sorted({str(document.label) for document in train})
        self._concepts = {name: self._in_words(name) for name in sorted(recurring_features(train))}
        learnt, held_out = (Examples.of(part, self.labels, self._read) for part in (train, validation))
        self._head = self._fit_head(self._encoded(learnt), self._encoded(held_out), seed)
        if options.fine_tune:
            # Changed rows of the token table would show which words, and so which names, the text held.
            self._encoder.model.get_input_embeddings().requires_grad_(False)
            train_network(self._network, learnt, held_out, options, seed, BATCHING)

    def probabilities(self, documents: Sequence[Document]) -> NDArray[np.float64]:
        return probabilities_of(self._network(), list(map(self._read, documents)), len(self.labels), BATCHING)

    def save(self, folder: Path) -> None:
        self._encoder.save(folder / _ENCODER)
        save_network(folder, self._head, labels=self.labels, concepts=self._concepts)

    def load(self, folder: Path) -> None:
        with opened_network(folder) as (description, weights):
            self.labels, self._concepts = description["labels"], description["concepts"]
            self._encoder = TextEncoder(str(folder.absolute() / _ENCODER), self._options.window)
            self._head = Head(torch.zeros(1, self._encoder.dimensions), len(self.labels))
            self._head.load_state_dict(weights)
        self._network().to(choose_device(self._options.device, required=False))

    def _network(self) -> nn.Module:
        return nn.Sequential(self._encoder, self._head)

    def _fit_head(self, train: Examples, validation: Examples, seed: int) -> nn.Module:
        schedule = evolve(_HEAD_SCHEDULE, device=self._options.device)
        head = Head(torch.stack(list(train.inputs)), len(self.labels))
        return train_network(lambda: head, train, validation, schedule, seed).network

    def _encoded(self, examples: Examples) -> Examples:
        vectors = outputs_of(self._encoder, examples.inputs, BATCHING).unbind() if examples else ()
        return Examples(vectors, examples.targets)

    def _read(self, document: Document) -> Windows:
        added = [self._concepts[name] for name in features_of(document) if name in self._concepts]
        return self._encoder.read("\n".join([document.text, *added[:_ADDED_CONCEPTS]]))

    def _in_words(self, feature: str) -> str:
        """Spell out a feature such as "negated disorder/MESH:D006973": ids mean nothing to an encoder."""
        kind, _, concept_id = feature.partition("/")
        concept = self._context.lexicon_or_empty.concept(concept_id) if concept_id else None
        return f"{kind}: {concept.name}." if concept else feature
