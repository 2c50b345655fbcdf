import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from medaug_core.lexicon.spans import Spans


def longest(places):
    starts, ends = np.array(places, np.intp).reshape(-1, 2).T
    kept = Spans(starts, ends, np.arange(len(places)).astype(object)).longest()
    return kept.senses.tolist()


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 8)), max_size=30))
def test_the_longest_span_wins_and_then_the_first(sizes):
    places = [(start, start + length) for start, length in sizes]
    kept = []
    for row in sorted(range(len(places)), key=lambda row: (-sizes[row][1], sizes[row][0])):
        if all(places[row][1] <= places[other][0] or places[other][1] <= places[row][0] for other in kept):
            kept.append(row)
    assert longest(places) == sorted(kept, key=places.__getitem__)


def test_a_long_chain_keeps_every_second_span():
    assert longest([(start, start + 2) for start in range(200_000)]) == list(range(0, 200_000, 2))
