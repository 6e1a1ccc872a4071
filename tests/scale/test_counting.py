import subprocess
import sys
import tracemalloc
from collections import Counter
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.scale.invented import assert_same_counts, chatter
from textkin.messages import Message
from textkin.words import counting
from textkin.words.counting import count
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
        "@\u2068A B\u2069",
    ],
    *[
        " ",
        "  ",
        "\n",
        "\t",
        "\x1c",
        "\x00",
        "\xa0",
        "\x85",
        "\u3000",
        "\ud800",
        "@\u2068",
        "\u2069",
    ],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)
chats = st.lists(st.builds(Message, st.sampled_from(["Zoë", "Ann", "", "Bo"]), texts), max_size=20)


@pytest.mark.parametrize("compiled_from", [0, 10**9])
@given(messages=chats, batch=st.sampled_from([1, 100, 10**6]))
def test_counts_are_those_of_tokenising_each_message(compiled_from, messages, batch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "COMPILED_FROM", compiled_from)
        patch.setattr(counting, "BATCH_CHARACTERS", batch)
        counts = count(iter(messages), workers=1)
    bags = {message.sender: Counter() for message in messages}
    for message in messages:
        bags[message.sender].update(tokenize(message.text))
    assert counts.senders == list(bags)
    assert counts.words == sorted(set().union(*bags.values()))
    assert [counts.bag(row) for row in range(len(bags))] == list(bags.values())
    assert all(list(counts.bag(row)) == sorted(bag) for row, bag in enumerate(bags.values()))
    assert counts.messages.tolist() == list(Counter(m.sender for m in messages).values())


def test_compiled_splitting_with_many_distinct_chunks(monkeypatch):
    messages = list(chatter(senders=30, each=100))
    expected = count(messages)
    monkeypatch.setattr(counting, "COMPILED_FROM", 0)
    assert_same_counts(count(messages), expected)


def test_processes_start_only_for_large_inputs_and_change_nothing(monkeypatch):
    started, processes = [], counting.processes

    @contextmanager
    def watched(workers):
        started.append(workers)
        with processes(workers) as pool:
            yield pool

    monkeypatch.setattr(counting, "processes", watched)
    monkeypatch.setattr(counting, "thread_count", int)  # Even on a machine with one core.
    monkeypatch.setattr(counting, "BATCH_CHARACTERS", 5000)
    messages = list(chatter(senders=20, each=50))
    expected = count(messages, workers=2)
    assert not started
    monkeypatch.setattr(counting, "ALONE_SECONDS", 1e-3)
    assert_same_counts(count(messages, workers=2), expected)
    assert started == [2]


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from textkin import Message\n"
        "from textkin.words import counting\n"
        "print('started')\n"
        "counting.ALONE_SECONDS, counting.BATCH_CHARACTERS = 0, 500\n"
        "print(counting.count([Message('Ann', 'tea for two')] * 100, workers=2).totals)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("started\n[300]\n", "")


def test_memory_does_not_grow_with_the_input(monkeypatch):
    monkeypatch.setattr(counting, "BATCH_CHARACTERS", 20_000)

    def peak(size):
        tracemalloc.start()
        count((Message(f"s{i % 7}", f"tea for {i % 9} " * 3) for i in range(size)), workers=1)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(20_000) < 2 * peak(2_000)
