"""The one training loop. A network is any module that takes a list of inputs and gives their logits."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from attrs import field, frozen
from more_itertools import constrained_batches
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from medaug_core import Document, InputError
from medaug_models.networks.hardware import choose_device, mixed_precision, seeded
from medaug_models.networks.options import Schedule

_LENGTH_JITTER = 0.3

_log = logging.getLogger(__name__)


@frozen
class Examples:
    """Inputs, of any kind that the network understands, and the number of each one's class."""

    inputs: Sequence[Any] = field(repr=False)
    targets: Sequence[int] = field(repr=False)

    @classmethod
    def of(
        cls, documents: Sequence[Document], labels: Sequence[str], read: Callable[[Document], Any]
    ) -> "Examples":
        """Read the documents that have one of `labels`: any other says nothing about the network."""
        numbers: dict[str | None, int] = {label: number for number, label in enumerate(labels)}
        kept = [document for document in documents if document.label in numbers]
        return cls([read(document) for document in kept], [numbers[document.label] for document in kept])

    def __len__(self) -> int:
        return len(self.inputs)


@frozen
class Batching:
    """What a network's inputs cost, and so how they are best put together."""

    size_of: Callable[[Any], int] = lambda _: 1
    budget: int = 4096
    """The total size that runs at once. A larger batch runs in pieces, which add up to the same step."""
    like_sizes: bool = False
    """Whether a batch should hold inputs of about the same size."""

    def batches(self, inputs: Sequence[Any], batch_size: int) -> list[list[int]]:
        order = torch.randperm(len(inputs))
        if self.like_sizes:
            # Jitter gives each document other companions in every epoch.
            sizes = torch.tensor([self.size_of(inputs[row]) for row in order.tolist()])
            order = order[(sizes * (1 + _LENGTH_JITTER * torch.rand(len(sizes)))).argsort(stable=True)]
        # Even batches, because Adam would take a full step on the noise of a last batch of one or two.
        batches = order.tensor_split(math.ceil(len(order) / batch_size))
        return [batches[number].tolist() for number in torch.randperm(len(batches)).tolist()]

    def pieces(self, inputs: Sequence[Any], rows: Sequence[int]) -> Iterator[Sequence[int]]:
        return constrained_batches(
            rows, self.budget, get_len=lambda row: self.size_of(inputs[row]), strict=False
        )


@frozen
class Score:
    """How a network did on the validation part after an epoch."""

    accuracy: float
    loss: float

    def beats(self, other: "Score") -> bool:
        return (self.accuracy, -self.loss) > (other.accuracy, -other.loss)


@frozen
class Trained:
    network: nn.Module
    scores: list[Score]
    """One for each epoch, if there was a validation part."""


class Learner:
    """Takes Adam's steps for a network."""

    def __init__(self, network: nn.Module, schedule: Schedule, batching: Batching) -> None:
        self._device = choose_device(schedule.device)
        self.network = network.to(self._device)
        self.steps = 0
        self._schedule = schedule
        self._batching = batching
        weights = [weight for weight in network.parameters() if weight.requires_grad]
        self._optimizer = torch.optim.Adam(weights, fused=True)

    def run_epoch(self, train: Examples) -> None:
        self.network.train()
        batches = self._batching.batches(train.inputs, self._schedule.batch_size)
        loss = torch.stack([self._step(train, rows) for rows in batches]).sum()
        if not loss.isfinite():
            raise InputError(f"Training diverged: lower learning_rate from {self._schedule.learning_rate}.")

    def _step(self, train: Examples, rows: list[int]) -> Tensor:
        losses = []
        for piece in self._batching.pieces(train.inputs, rows):
            with mixed_precision(self._device, self._schedule.precision):
                logits = self.network([train.inputs[row] for row in piece])
            targets = torch.tensor([train.targets[row] for row in piece], device=self._device)
            loss = cross_entropy(logits.float(), targets, reduction="sum") / len(rows)
            torch.autograd.backward(loss)
            losses.append(loss.detach())
        self.steps += 1
        warmth = min(1, self.steps / (self._schedule.warmup_steps + 1))
        self._optimizer.param_groups[0]["lr"] = warmth * self._schedule.learning_rate
        self._optimizer.step()
        self._optimizer.zero_grad()
        return torch.stack(losses).sum()


def train_network(
    build: Callable[[], nn.Module],
    train: Examples,
    validation: Examples | None,
    schedule: Schedule,
    seed: int,
    batching: Batching | None = None,
) -> Trained:
    """Build a network and train it. With a validation part, stop early and keep the best epoch's weights."""
    batching = batching or Batching()
    with seeded(seed, choose_device(schedule.device)):
        learner = Learner(build(), schedule, batching)
        network = learner.network
        scores: list[Score] = []
        best_weights = network.state_dict()  # not a copy: with no validation part, the last are the best
        for epoch in range(1, schedule.epochs + 1):
            learner.run_epoch(train)
            if not validation:
                _log.info("Epoch %d of %d", epoch, schedule.epochs)
                continue
            score = _score(network, validation, batching)
            _log.info("Epoch %d: validation accuracy %.3f, loss %.3f", epoch, score.accuracy, score.loss)
            if all(map(score.beats, scores)):
                best_weights = _copy_of_weights(network)
            scores.append(score)
            if learner.steps >= schedule.min_steps and _epochs_without_gain(scores) >= schedule.patience:
                break
    network.load_state_dict(best_weights)
    return Trained(network.eval(), scores)


def outputs_of(network: nn.Module, inputs: Sequence[Any], batching: Batching | None = None) -> Tensor:
    """The network's row for each of one or more inputs. Always in float32, so every machine agrees."""
    batching = batching or Batching()
    order = sorted(range(len(inputs)), key=lambda row: batching.size_of(inputs[row]))
    network.eval()
    with torch.no_grad():
        outputs = [network([inputs[row] for row in piece]).cpu() for piece in batching.pieces(inputs, order)]
    return torch.cat(outputs)[torch.tensor(order).argsort()]


def probabilities_of(
    network: nn.Module, inputs: Sequence[Any], classes: int, batching: Batching | None = None
) -> NDArray[np.float64]:
    if not len(inputs):
        return np.empty((0, classes))
    return outputs_of(network, inputs, batching).double().softmax(dim=1).numpy()


def _copy_of_weights(network: nn.Module) -> dict[str, Tensor]:
    return {name: value.to("cpu", copy=True) for name, value in network.state_dict().items()}


def _score(network: nn.Module, validation: Examples, batching: Batching) -> Score:
    logits, targets = outputs_of(network, validation.inputs, batching), torch.tensor(validation.targets)
    accuracy = (logits.argmax(dim=1) == targets).double().mean()
    return Score(accuracy.item(), cross_entropy(logits, targets).item())


def _epochs_without_gain(scores: list[Score]) -> int:
    most_accurate = np.argmax([score.accuracy for score in scores])
    least_loss = np.argmin([score.loss for score in scores])
    return len(scores) - 1 - int(max(most_accurate, least_loss))
