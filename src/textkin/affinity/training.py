"""Embeddings that gensim trains or reads: the paper's fastText, and a user's own vectors."""

from collections.abc import Sequence

import numpy as np

from textkin.affinity.embedding import LONGEST_NGRAM, SHORTEST_NGRAM, Embedding
from textkin.errors import TooLittleText, import_extra
from textkin.words.tokens import tokenize

_BUCKETS = 100_000
_LEAST_USES = 5


def train_fasttext(texts: Sequence[str]) -> Embedding:
    """Train skip-gram fastText with its own defaults, on one thread so that it repeats exactly."""
    models = import_extra("gensim.models", extra="fasttext")
    sentences = [tokenize(text) for text in texts]
    model = models.FastText(
        vector_size=100,
        sg=1,
        alpha=0.05,
        sample=1e-4,
        min_count=_LEAST_USES,
        min_n=SHORTEST_NGRAM,
        max_n=LONGEST_NGRAM,
        bucket=_BUCKETS,
        workers=1,
    )
    model.build_vocab(sentences)
    if not len(model.wv):
        raise TooLittleText("There is too little text to train fastText: give a larger corpus.")
    model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
    trained = model.wv
    return Embedding(
        trained.index_to_key,
        trained.vectors.astype(np.float16),
        trained.vectors_ngrams.astype(np.float16),
    )
