"""Finds the words of a whole batch at once, and looks at each distinct string only once."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from medaug_core.lexicon.normal_form import KEY_BASE, key_step

Positions = NDArray[np.intp]
Keys = NDArray[np.uint64]

# Before, between and after the texts: a blank line, which no name or sentence crosses.
SEPARATOR = "\n\n"

_UNSEEN, _GAP, _WORD = 0, 1, 2
_kinds = np.zeros(0x110000, np.uint8)


class Tokens:
    """The words of some texts. Positions are code points in `text`, which joins them all."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.text = SEPARATOR.join(["", *texts, ""])
        self.points = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), "<u4")
        self.text_starts = np.cumsum([len(SEPARATOR), *(len(text) + len(SEPARATOR) for text in texts)])
        wide_points = self.points.astype(np.uint64)
        self.in_word = _word_characters(self.points, wide_points.view(np.int64))
        edges = np.flatnonzero(self.in_word[1:] != self.in_word[:-1]) + 1
        self.starts, self.ends = np.ascontiguousarray(edges.reshape(-1, 2).T)
        powers, self._inverse_powers = _powers(len(self.points).bit_length())
        self._sums = np.cumsum(
            np.multiply(wide_points, powers[: len(wide_points)], out=wide_points), out=wide_points
        )

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def key_steps(self) -> tuple[Keys, Keys]:
        """Each word's `key_step`."""
        steps = _key_steps.values(self, self.starts, self.ends)
        return steps[:, 0], steps[:, 1]

    def fingerprints(self, starts: Positions, ends: Positions) -> Keys:
        """A 64-bit hash of each span's exact characters."""
        before = starts - 1
        fingerprints: Keys = (self._sums[ends - 1] - self._sums[before]) * self._inverse_powers[before]
        return fingerprints

    def documents_of(self, positions: Positions) -> Positions:
        return np.searchsorted(self.text_starts, positions, side="right") - 1


class SpanCache:
    """Remembers `function` of the words and names that it has seen, in a table of fixed size."""

    _BITS = 19

    def __init__(self, function: Callable[[str], Any], dtype: DTypeLike) -> None:
        self._function = function
        self._dtype = np.dtype(dtype)
        self._fingerprints = np.zeros(2**self._BITS, np.uint64)
        self._values = np.zeros(2**self._BITS, dtype)

    def values(self, tokens: Tokens, starts: Positions, ends: Positions) -> NDArray[Any]:
        fingerprints = tokens.fingerprints(starts, ends)
        slots = slots_of(fingerprints, self._BITS)
        values = self._values.take(slots, axis=0)
        missed = np.flatnonzero(self._fingerprints[slots] != fingerprints)
        _, first, inverse = np.unique(fingerprints[missed], return_index=True, return_inverse=True)
        new = missed[first]
        spans = zip(starts[new].tolist(), ends[new].tolist(), strict=True)
        computed = np.fromiter((self._function(tokens.text[a:b]) for a, b in spans), self._dtype, len(new))
        values[missed] = computed[inverse]
        new = new[np.unique(slots[new], return_index=True)[1]]
        self._fingerprints[slots[new]] = fingerprints[new]
        self._values[slots[new]] = values[new]
        return values


def slots_of(keys: Keys, bits: int) -> Positions:
    """The top bits of each key, which are its best mixed."""
    return (keys >> np.uint64(64 - bits)).view(np.int64)


def _word_characters(points: NDArray[np.uint32], as_positions: Positions) -> NDArray[np.bool_]:
    kinds = _kinds.take(as_positions, mode="wrap")
    if not kinds.all():
        for point in np.unique(points[kinds == _UNSEEN]).tolist():
            _kinds[point] = _WORD if unicodedata.category(chr(point))[0] in "LNM" else _GAP
        kinds = _kinds.take(as_positions, mode="wrap")
    in_word: NDArray[np.bool_] = kinds == _WORD
    apostrophes = np.flatnonzero((points == ord("'")) | (points == ord("’")))
    is_s = (points[apostrophes + 1] | 32) == ord("s")
    in_word[apostrophes[is_s & in_word[apostrophes - 1] & ~in_word[apostrophes + 2]] + 1] = False
    return in_word


@lru_cache(maxsize=2)
def _powers(bits: int) -> tuple[Keys, Keys]:
    inverse = pow(KEY_BASE, -1, 2**64)
    return np.full(2**bits, KEY_BASE, np.uint64).cumprod(), np.full(2**bits, inverse, np.uint64).cumprod()


_key_steps = SpanCache(key_step, np.dtype((np.uint64, 2)))
