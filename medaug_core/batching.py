"""Cuts texts into batches that are large enough to match quickly and small enough to keep memory flat."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import starmap
from operator import attrgetter
from typing import TYPE_CHECKING

from more_itertools import constrained_batches

from medaug_core.errors import InputError
from medaug_core.execution import Result, Workers

if TYPE_CHECKING:
    from medaug_core.corpus import Batch

BATCH_CHARACTERS = 500_000


def batches_of(texts: Iterable[str], most: int | None = None) -> Iterator[list[str]]:
    """Cut `texts` into batches by their length, and into no more than `most` texts each."""
    if isinstance(texts, str):
        raise InputError("Pass a list of texts, not one string.")
    checked = starmap(_checked, enumerate(texts))
    return map(list, constrained_batches(checked, BATCH_CHARACTERS, most, lambda text: len(text) + 1, False))


def _checked(number: int, text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"Text {number} is a {type(text).__name__}, not a string.")
    return text


def with_results(
    batches: Iterable["Batch"],
    function: Callable[[list[str]], Result],
    workers: Workers | None,
    texts_of: Callable[["Batch"], list[str]] = attrgetter("texts"),
) -> Iterator[tuple["Batch", Result]]:
    """Give each batch of a table with `function` of its texts. Only the texts go to the workers."""
    waiting: deque[Batch] = deque()

    def tasks() -> Iterator[list[str]]:
        for batch in batches:
            waiting.append(batch)
            yield texts_of(batch)

    for result in (workers or Workers()).map(function, tasks()):
        yield waiting.popleft(), result
