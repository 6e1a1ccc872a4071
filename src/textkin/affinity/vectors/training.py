"""The paper's embedding: skip-gram fastText."""

from collections.abc import Iterable

from textkin.affinity.vectors.embedding import LONGEST_NGRAM, SHORTEST_NGRAM, Embedding
from textkin.errors import TooLittleText, import_extra
from textkin.words.tokens import tokenize

_BUCKETS = 100_000  # fastText's 2 million would make a file of 400 MB.


def train_fasttext(texts: Iterable[str]) -> Embedding:
    """Train with fastText's own defaults, on one thread so that a run can be repeated exactly."""
    model = import_extra("gensim.models", extra="fasttext").FastText(
        vector_size=100,
        sg=1,
        alpha=0.05,
        sample=1e-4,
        min_n=SHORTEST_NGRAM,
        max_n=LONGEST_NGRAM,
        bucket=_BUCKETS,
        workers=1,
    )
    sentences = [tokenize(text) for text in texts]
    model.build_vocab(sentences)
    if not len(model.wv):
        raise TooLittleText("There is too little text to train fastText", "give a larger corpus")
    model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
    return Embedding.from_table(model.wv.index_to_key, model.wv.vectors, model.wv.vectors_ngrams)
