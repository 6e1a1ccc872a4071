"""Word Mover's Distance between lists of tokens, with the answers that gensim gives."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from textkin.arrays import Array
from textkin.errors import InvalidValue
from textkin.numbering import Numbering
from textkin.wmd.distances import distance_block
from textkin.wmd.indexing.search import nearest
from textkin.wmd.indexing.segments import Segment
from textkin.wmd.signature import Signature, Space
from textkin.wmd.solving import LOOPED, solver_for
from textkin.wmd.solving.plain import seconds_for, word_vectors

Vectors = Any
"""gensim's `KeyedVectors`, or anything else that answers ``word in it`` and ``it[word]``."""

Tokens = Sequence[str]

_AT_ONCE = 256  # Documents whose vectors are gathered together.


def wmdistance(vectors: Vectors, tokens1: Tokens, tokens2: Tokens, norm: bool = True) -> float:
    """Return gensim's ``vectors.wmdistance(tokens1, tokens2, norm)``.

    Words weigh as their counts, and the cost is Euclidean, between unit vectors if `norm`.
    Unknown words are left out. As in gensim, the result is infinity if that empties a document,
    or if there are several words and they all have one vector.

    >>> wmdistance({"tea": [1, 0], "rain": [-1, 0]}, ["tea", "or", "rain"], ["tea"])
    1.0
    """
    table, numbers = _table_of(vectors) or _gathered(vectors, chain(tokens1, tokens2))
    first = [number for number in map(numbers.get, tokens1) if number is not None]
    second = [number for number in map(numbers.get, tokens2) if number is not None]
    if not first or not second:
        return math.inf
    solver = solver_for("solve_words", LOOPED + seconds_for(len(first) * len(second)))
    value: float = solver.solve_words(table, first, second, bool(norm))
    if value < 1e-6 and len(words := list({*first, *second})) > 1:
        return math.inf if _all_alike(word_vectors(table[words], norm)) else value
    return value


class WmdSimilarity:
    """gensim's class of this name: ``index[query]`` scores documents by 1/(1 + `wmdistance`).

    With `num_best` it lists that many as (position, similarity), best first and ties in order of
    position, and solves only the documents that no bound rules out. A list of queries gives a
    row for each. Unlike gensim's, it reads the corpus and the vectors once, when it is made.

    >>> index = WmdSimilarity([["rain"], ["tea"]], {"tea": [1, 0], "rain": [-1, 0]}, num_best=1)
    >>> index[["tea"]]
    [(1, 1.0)]
    """

    def __init__(
        self,
        corpus: Iterable[Tokens],
        vectors: Vectors = None,
        num_best: int | None = None,
        chunksize: int = _AT_ONCE,
        *,
        kv_model: Vectors = None,
    ) -> None:
        self.corpus = corpus if isinstance(corpus, Sequence) else list(corpus)
        self.wv = kv_model if vectors is None else vectors
        if self.wv is None:
            raise InvalidValue("There are no word vectors", "give them after the corpus")
        self.num_best, self.chunksize = num_best, chunksize
        self._size = len(self.corpus)
        self._positions, self._segment = _packed(self.wv, self.corpus)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        return (self[list(document)] for document in self.corpus)

    def __getitem__(self, query: Tokens | Sequence[Tokens] | Array) -> Any:
        if self.num_best is None:
            return self.get_similarities(query)
        found = [self._best(tokens, max(self.num_best, 0)) for tokens in self._queries(query)]
        return found[0] if len(found) == 1 else found

    def get_similarities(self, query: Tokens | Sequence[Tokens] | Array) -> Array:
        """Return every document's similarity to the query, whatever `num_best` is."""
        found: Array = 1 / (1 + self.distances(self._queries(query)))
        return found.ravel() if len(found) == 1 else found

    def distances(self, queries: Iterable[Tokens], workers: int | None = None) -> Array:
        """Return `wmdistance` from each query to each document, on `workers` threads or every core.

        scikit-learn's neighbours take this with ``metric="precomputed"``.
        """
        listed = list(queries)
        out = np.full((len(listed), len(self)), math.inf)
        asking, asked = _packed(self.wv, listed)
        if asked is None or self._segment is None:
            return out
        for rows, some in _in_batches(asking, asked):
            for columns, others in _in_batches(self._positions, self._segment):
                out[np.ix_(rows, columns)] = distance_block(some, others, workers)
        for row, signature in zip(asking, asked.signatures(_space(asked)), strict=True):
            for column in np.flatnonzero(out[row] < 1e-6) if _all_alike(signature.vectors) else ():
                out[row, column] = wmdistance(self.wv, listed[row], self.corpus[int(column)])
        return out

    def _queries(self, query: Any) -> Sequence[Tokens]:
        if isinstance(query, np.ndarray) and query.dtype.kind in "iu":
            return [self.corpus[int(position)] for position in query]
        return query if len(query) and isinstance(query[0], list) else [query]

    def _best(self, tokens: Tokens, n: int) -> list[tuple[int, float]]:
        _, asked = _packed(self.wv, [tokens])
        if asked is None or self._segment is None:
            return []
        signature = asked.signature(0, _space(asked))
        more = n
        while True:  # Only a document that gensim puts at infinity makes this go round again.
            hits = nearest(signature, [self._segment], more)
            found = [(int(self._positions[at]), value) for at, value in hits]
            kept = [
                (position, 1 / (1 + value))
                for position, value in found
                if value >= 1e-6 or wmdistance(self.wv, tokens, self.corpus[position]) < math.inf
            ]
            if len(kept) >= n or len(hits) < more:
                return kept[:n]
            more *= 2


def _table_of(vectors: Vectors) -> tuple[Array, Mapping[str, int]] | None:
    """Return the table of `KeyedVectors` and each word's row, if they can be used in place."""
    table, numbers = getattr(vectors, "vectors", None), getattr(vectors, "key_to_index", None)
    # fastText's have buckets, from which they make up vectors for words that are not listed.
    if numbers is None or not isinstance(table, np.ndarray) or getattr(vectors, "bucket", None):
        return None
    if table.dtype != np.float32 or not table.flags.c_contiguous or len(numbers) > len(table):
        return None
    return table, numbers


def _gathered(vectors: Vectors, tokens: Iterable[str]) -> tuple[Array, Mapping[str, int]]:
    """Return a table of the vectors of the known words among some tokens, and each one's row."""
    distinct = dict.fromkeys(tokens)
    if whole := _table_of(vectors):
        known = [word for word in distinct if word in whole[1]]
        table = whole[0][[whole[1][word] for word in known]]
    else:
        known = [word for word in distinct if word in vectors]
        try:
            table = np.array([vectors[word] for word in known], np.float32)
            if known and (table.ndim != 2 or not table.size):
                raise ValueError
        except (TypeError, ValueError) as error:
            raise InvalidValue("The vectors must be lists of numbers, of one length.") from error
    return table, {word: row for row, word in enumerate(known)}


def _packed(vectors: Vectors, documents: Sequence[Tokens]) -> tuple[Array, Segment | None]:
    """Return the positions of the documents that have a known word, and those as a segment."""
    words: Numbering[str] = Numbering()
    tokens = np.fromiter(map(words.__getitem__, chain.from_iterable(documents)), np.int32)
    table, numbers = _gathered(vectors, words)
    if not numbers:
        return np.empty(0, int), None
    rows = np.array([numbers.get(word, -1) for word in words])[tokens]
    owners = np.repeat(np.arange(len(documents), dtype=np.int64), list(map(len, documents)))
    entries, counts = np.unique((owners * len(table) + rows)[rows >= 0], return_counts=True)
    owners, rows = np.divmod(entries, len(table))
    starts = np.flatnonzero(np.diff(owners, prepend=-1, append=len(documents)))
    weights = counts / np.repeat(np.add.reduceat(counts, starts[:-1]), np.diff(starts))
    table, shares = word_vectors(table, True), weights.astype(np.float32)
    centres = np.empty((len(starts) - 1, table.shape[1]), np.float32)
    for at, span in enumerate(map(slice, starts[:-1].tolist(), starts[1:].tolist())):
        centres[at] = shares[span] @ table.take(rows[span], axis=0)
    return owners[starts[:-1]], Segment(table, rows, weights, starts, centres)


def _space(segment: Segment) -> Space:
    return Space(segment.vectors.shape[1], "euclidean", None)


def _in_batches(positions: Array, segment: Segment) -> Iterator[tuple[Array, list[Signature]]]:
    signatures = segment.signatures(_space(segment))
    for start in range(0, len(positions), _AT_ONCE):
        yield positions[start : start + _AT_ONCE], list(islice(signatures, _AT_ONCE))


def _all_alike(vectors: Array) -> bool:
    return bool(np.ptp(vectors, axis=0).max() < 1e-8)
