import tracemalloc
from collections import Counter
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textkin.messages import Message
from textkin.words import counting, vocabulary
from textkin.words.counting import block_size, count
from textkin.words.sparse import Sparse
from textkin.words.tokens import tokenize

PIECES = [
    *[
        "tea",
        "Tea,",
        "te",
        "a",
        "café",
        "你好吗",
        "😀",
        ":)",
        "https://a.example/b",
        "well-known",
        "sooooo",
        "xD",
        "12%",
        "don’t",
    ],
    *["sixteencharacter", "fifteencharacte", "ß" * 16, "@\u2068A B\u2069", "@\u2068", "\u2069"],
    *"    \n\t\x1c\x00\xa0\x85\u3000\ud800",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)
chats = st.lists(st.builds(Message, st.sampled_from(["Zoë", "Ann", "", "Bo"]), texts), max_size=20)


@given(messages=chats, batch=st.sampled_from([1, 100, 10**6]), blocks=st.sampled_from([1, 3]))
def test_counts_are_those_of_tokenising_each_message(messages, batch, blocks):
    messages *= 2
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vocabulary, "_CHUNKS_AT_ONCE", 5)
        patch.setattr(vocabulary, "_SLOT_BITS", 3)
        patch.setattr(counting, "BATCH_CHARACTERS", batch)
        counts = count(iter(messages), blocks=blocks)
    bags = {message.sender: Counter() for message in messages}
    for message in messages:
        bags[message.sender].update(tokenize(message.text))
    assert counts.senders == list(bags)
    assert counts.words == sorted(set().union(*bags.values()))
    assert [counts.bag(row) for row in range(len(bags))] == list(bags.values())
    assert all(list(counts.bag(row)) == sorted(bag) for row, bag in enumerate(bags.values()))
    assert counts.messages.tolist() == list(Counter(m.sender for m in messages).values())
    runs = []
    for sender in bags:
        own = [tokenize(message.text) for message in messages if message.sender == sender]
        size = block_size(len(own), blocks)
        runs += [Counter(chain(*own[at : at + size])) for at in range(0, len(own), size)]
    assert counts.blocks.dense().tolist() == [[run[w] for w in counts.words] for run in runs]


@pytest.mark.parametrize("large", [1, 2**30])
def test_cells_add_up_however_large_the_table(large):
    rows, columns, counts = np.array([[7, 0, 7, 7], [2, 1, 0, 2], [large, 2, 3, 4]], np.int32)
    table = Sparse.from_counts(rows, columns, counts, (8, large + 2))
    assert table.starts.tolist() == [0, *[1] * 7, 3]
    assert (table.columns.tolist(), table.values.tolist()) == ([1, 0, 2], [2, 3, large + 4])


def test_memory_does_not_grow_with_the_input(monkeypatch):
    monkeypatch.setattr(counting, "BATCH_CHARACTERS", 20_000)

    def peak(size):
        tracemalloc.start()
        count(Message(f"s{i % 7}", f"tea for {i % 9} " * 3) for i in range(size))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(20_000) < 2 * peak(2_000)
