"""Possible mentions of a batch, and the choice among those that overlap."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from medaug_core.lexicon.tokens import Positions


class Spans(NamedTuple):
    """Positions in the joined text, in columns. A sense of None only keeps other mentions out."""

    starts: Positions
    ends: Positions
    senses: NDArray[np.object_]

    def take(self, rows: NDArray[Any]) -> "Spans":
        return Spans(self.starts[rows], self.ends[rows], self.senses[rows])

    def followed_by(self, other: "Spans") -> "Spans":
        return Spans._make(map(np.concatenate, zip(self, other, strict=True)))

    def longest(self) -> "Spans":
        """Of spans that overlap, keep the longest, and then the first. The result is in reading order."""
        rows = np.argsort(self.starts, kind="stable")
        starts, ends = self.starts[rows], self.ends[rows]
        opens_cluster = starts >= np.maximum.accumulate(np.append(0, ends))[:-1]
        clusters = np.cumsum(opens_cluster) - 1
        longest_first = np.argsort((clusters << 32) + starts - ends, kind="stable")
        winners = longest_first[opens_cluster]
        is_clear = (ends <= starts[winners][clusters]) | (starts >= ends[winners][clusters])
        # A cluster's longest span leaves few of the others clear, so those can be settled one by one.
        rest = longest_first[is_clear[longest_first]]
        kept = np.append(winners, rest[_free_in_turn(starts[rest], ends[rest])])
        return self.take(rows[np.sort(kept)])

    def with_senses(self) -> "Spans":
        return self.take(np.flatnonzero(self.senses.astype(bool)))


def _free_in_turn(starts: Positions, ends: Positions) -> NDArray[np.bool_]:
    """Which spans overlap none that was free before them."""
    taken, is_free = bytearray(int(ends.max(initial=0))), np.zeros(len(starts), bool)
    for row, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        if taken.find(1, start, end) < 0:
            taken[start:end], is_free[row] = b"\1" * (end - start), True
    return is_free
