"""Finds repeated and nearly repeated texts, in time that grows with the corpus and not with its square.

MinHash proposes pairs, and an exact comparison of their word triples decides.
"""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import xxhash
from numpy.typing import NDArray

from medaug_core.batching import batches_of

SIMILARITY = 0.7
"""The share of their word triples (Jaccard) that makes two texts near-duplicates."""

_BANDS, _BAND_WIDTH = 24, 4
"""A pair at the threshold shares a whole band of minima 99.9% of the time."""
_WORTH_COMPARING = 0.5

Numbers = NDArray[np.intp]
Hashes = NDArray[np.uint32]

_MULTIPLIERS = np.array(
    [xxhash.xxh32_intdigest(b"", seed) | 1 for seed in range(_BANDS * _BAND_WIDTH)], np.uint32
)
_IS_WORD_BYTE = bytes(byte > 127 or chr(byte).isalnum() for byte in range(256))
_BYTE_MASKS = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_SPACES = b" \t\n\r\f\v"
_WIDE_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]")


def number(keys: Iterable[Hashable]) -> Numbers:
    """For each key, the position where it first occurs. None equals nothing."""
    first: dict[Hashable, int] = {}
    places = [place if key is None else first.setdefault(key, place) for place, key in enumerate(keys)]
    return np.array(places, np.intp)


def join(*numberings: Numbers) -> Numbers:
    """Number the rows that any numbering links, directly or through others, by the first of them."""
    size = len(numberings[0])
    return _components(size, np.tile(np.arange(size), len(numberings)), np.concatenate(numberings))


def exact_duplicates(texts: Sequence[str]) -> Numbers:
    """For each text, the first that equals it but for case and spacing. An empty text repeats nothing."""
    squeezed = (_folded(text).translate(None, _SPACES) for text in texts)
    return number(xxhash.xxh3_128_digest(text) if text else None for text in squeezed)


def near_duplicates(texts: Sequence[str], exact: Numbers | None = None) -> Numbers:
    """For each text, the first of the chain of equal or similar texts that it belongs to."""
    exact = exact_duplicates(texts) if exact is None else exact
    distinct = np.flatnonzero(
        [first == place and bool(texts[place].strip()) for place, first in enumerate(exact)]
    )
    similar = np.arange(len(texts))
    if len(distinct) > 1:
        similar[distinct] = distinct[_cluster([texts[place] for place in distinct.tolist()])]
    return similar[exact]


def _components(size: int, left: Numbers, right: Numbers) -> Numbers:
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    links = coo_matrix((np.ones(len(left), bool), (left, right)), shape=(size, size))
    components = connected_components(links, directed=False)[1]
    first: Numbers = np.unique(components, return_index=True)[1][components]
    return first


def _cluster(texts: Sequence[str]) -> Numbers:
    triples: list[Hashes] = []
    parts = []
    for batch in batches_of(texts):
        hashes, bounds = _triples(list(map(_folded_words, batch)))
        triples += [hashes[start:end] for start, end in pairwise(bounds.tolist())]
        parts.append(
            np.stack([np.minimum.reduceat(hashes * odd, bounds[:-1]) for odd in _MULTIPLIERS], axis=1)
        )
    minima = np.concatenate(parts)
    clusters = np.arange(len(texts))
    for left, right in _candidates(minima):
        apart = clusters[left] != clusters[right]
        left, right = left[apart], right[apart]
        likely = (minima[left] == minima[right]).mean(axis=1) >= _WORTH_COMPARING
        pairs = zip(left[likely].tolist(), right[likely].tolist(), strict=True)
        if similar := [(a, b) for a, b in pairs if _are_similar(triples[a], triples[b])]:
            links = np.arange(len(texts))
            links[[a for a, _ in similar]] = [b for _, b in similar]
            clusters = join(clusters, links)
    return clusters


def _candidates(minima: Hashes) -> Iterator[tuple[Numbers, Numbers]]:
    """Pairs that share a band. Only neighbours are paired, lest a common template make them quadratic."""
    halves = minima.view(np.uint64)
    keys = (_mix(halves[:, ::2]) + halves[:, 1::2]).T.copy()
    for band in range(_BANDS):
        # Within a shared band, texts that share the band before it too come side by side.
        order = np.argsort(keys[band] << np.uint64(24) | keys[band - 1] >> np.uint64(40), kind="stable")
        shared = keys[band][order[1:]] == keys[band][order[:-1]]
        yield order[1:][shared], order[:-1][shared]


def _are_similar(left: Hashes, right: Hashes) -> bool:
    both = len(np.intersect1d(left, right, assume_unique=True))
    return both >= SIMILARITY * (len(left) + len(right) - both)


def _folded(text: str) -> bytes:
    return (
        (text if text.isascii() else unicodedata.normalize("NFKC", text)).casefold().encode(errors="replace")
    )


def _folded_words(text: str) -> bytes:
    if not text.isascii():
        text = _WIDE_PUNCTUATION.sub(" ", unicodedata.normalize("NFKC", text))
    return _folded(text)


def _triples(texts: list[bytes]) -> tuple[Hashes, Numbers]:
    """The distinct hashed word triples of each text, end to end, and the bounds between the texts."""
    words, owners = _words(texts)
    is_whole = owners[:-2] == owners[2:]
    hashes = _mix(_mix(_mix(words[:-2]) + words[1:-1]) + words[2:])[is_whole]
    owners = owners[:-2][is_whole]
    # A text of under three words stands for itself.
    short = np.flatnonzero(np.bincount(owners, minlength=len(texts)) == 0)
    own = [xxhash.xxh64_intdigest(texts[place]) for place in short]
    hashes, owners = np.append(hashes, np.array(own, np.uint64)), np.append(owners, short)
    shift = np.uint64(32)
    keyed = np.sort(owners.astype(np.uint64) << shift | hashes >> shift)
    keyed = keyed[np.append(True, keyed[1:] != keyed[:-1])]
    return keyed.astype(np.uint32), np.searchsorted(
        keyed >> shift, np.arange(len(texts) + 1, dtype=np.uint64)
    )


def _words(texts: list[bytes]) -> tuple[NDArray[np.uint64], Numbers]:
    """Each word's hash, from its length and its first and last eight bytes, and the text that it is in."""
    joined = b" " + b" ".join(texts) + b" " * 8
    in_word = np.frombuffer(joined.translate(_IS_WORD_BYTE), bool)
    edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]
    eights = np.ndarray(len(joined) - 7, "<u8", joined, strides=(1,))
    masks = _BYTE_MASKS[np.minimum(ends - starts, 8)]
    heads, tails = eights[starts] & masks, eights[np.maximum(starts, ends - 8)] & masks
    counts = np.diff(np.searchsorted(starts, np.cumsum([1] + [len(text) + 1 for text in texts])))
    return _mix(heads) + tails + (ends - starts).astype(np.uint64), np.repeat(np.arange(len(texts)), counts)


def _mix(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return (values ^ values >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
