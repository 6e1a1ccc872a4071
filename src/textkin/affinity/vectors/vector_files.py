"""A user's own word vectors: .vec text, or the .bin of fastText or word2vec."""

import struct
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from textkin.affinity.vectors.embedding import Embedding
from textkin.arrays import Array
from textkin.errors import DamagedFile, TooLittleText, import_extra
from textkin.files import StrPath
from textkin.words.lexicon import Lexicon

_FASTTEXT_MAGIC = struct.pack("<i", 793712314)


def read_vectors(path: StrPath, lexicon: Lexicon) -> Embedding:
    """Return the vectors of the lexicon's words; a word's first spelling in any case is used."""
    file = Path(path).resolve()
    found: dict[str, Array] = {}
    try:
        read = _binary if file.suffix.lower() == ".bin" else _text
        for word, vector in read(file, lexicon):
            length = np.linalg.norm(vector)
            if 0 < length < np.inf:
                found.setdefault(word, vector / length)
        table = np.array(list(found.values()))
    except (ValueError, EOFError, AssertionError, NotImplementedError, struct.error) as error:
        raise DamagedFile(
            f"{path} is cut off or does not hold word vectors",
            "give an unzipped UTF-8 .vec file with a word and its numbers on each line, or a "
            "fastText or word2vec .bin",
        ) from error
    if not found:
        raise TooLittleText(
            f"{path} has a vector for none of these messages' words",
            "give vectors for their language",
        )
    return Embedding.from_table(list(found), table)


def _word(spelling: str, lexicon: Lexicon) -> str | None:
    return next((w for w in (spelling, spelling.casefold()) if w in lexicon.positions), None)


def _text(file: Path, lexicon: Lexicon) -> Iterator[tuple[str, Array]]:
    # word2vec cuts long words off, even within a character. Such a word matches none of ours.
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        lines = filter(str.strip, stream)
        first = next(lines, "")
        float(first.split()[-1] if first else "")  # Or else it is zipped, or not UTF-8.
        has_header = len(first.split()) == 2 and all(map(str.isdigit, first.split()))
        unread = int(first.split()[0]) if has_header else 0
        dimensions = int(first.split()[1]) if has_header else len(first.split()) - 1
        for line in lines if has_header else chain([first], lines):
            spelling, _, numbers = line.replace("\t", " ").partition(" ")
            unread -= 1
            if word := _word(spelling, lexicon):
                fields = numbers.split()
                if len(fields) < dimensions:
                    raise EOFError
                if len(fields) == dimensions:  # More fields are a phrase, as in GloVe's files.
                    yield word, np.array(fields, dtype=np.float64)
    if unread > 0:
        raise EOFError


def _binary(file: Path, lexicon: Lexicon) -> Iterator[tuple[str, Array]]:
    with file.open("rb") as stream:
        is_fasttext = stream.read(4) == _FASTTEXT_MAGIC
    models = import_extra("gensim.models", extra="fasttext")
    if is_fasttext:
        vectors = models.fasttext.load_facebook_vectors(str(file))
        spellings = [word for word in lexicon.words if word in vectors]
    else:
        vectors = models.KeyedVectors.load_word2vec_format(
            str(file), binary=True, unicode_errors="replace"
        )
        spellings = vectors.index_to_key
    for spelling in spellings:
        if word := _word(spelling, lexicon):
            yield word, vectors[spelling]
