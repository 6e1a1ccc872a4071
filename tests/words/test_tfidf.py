import math

import numpy as np
import pytest

from textkin import Signature
from textkin.words.tfidf import tf_idf, top_words

BAG = {"country": 5, "nation": 6, "today": 12, "tpyo": 9, "the": 40}
FREQUENCIES = {"country": 10, "nation": 20, "today": 95, "tpyo": 4, "the": 100}


def test_equation_1_divides_by_the_commonest_word_and_applies_p_min():
    assert tf_idf(BAG, FREQUENCIES, 100, stop_words={"the"}) == pytest.approx(
        {
            "country": 5 / 12 * math.log(10),
            "nation": 6 / 12 * math.log(5),
            "today": math.log(100 / 95),
        }
    )


def test_the_papers_worked_example():
    embedding = {"country": [-0.25, 0.5, 0.75], "nation": [-0.23, 0.51, 0.6]}
    chosen = top_words(BAG, FREQUENCIES, 100, k=2)
    assert chosen == pytest.approx({"country": 5 / 11, "nation": 6 / 11})

    vectors = np.array([embedding[word] for word in chosen])
    signature = Signature(vectors, list(chosen.values()))
    assert signature.weights == pytest.approx([5 / 11, 6 / 11])
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    np.testing.assert_allclose(signature.vectors * lengths, vectors, atol=1e-6)
