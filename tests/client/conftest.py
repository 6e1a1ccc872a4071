import json
import random
from collections import Counter
from contextlib import ExitStack
from itertools import accumulate
from typing import NamedTuple

import pytest

from tests.servers import serve
from textkin import Message, Model
from textkin.affinity.stock import stock_lexicon
from textkin.client import Client
from textkin.client.native import HttpxSend
from textkin.words.tokens import count_words


@pytest.fixture(scope="session")
def english():
    return stock_lexicon("en")


@pytest.fixture(scope="session")
def community(english):
    """Invented senders, who draw English words at their usual rates, and some of their own."""
    words = [word for word in english.words[:3000] if word.isalpha()]
    weights = list(accumulate(1 / (rank + 30) for rank in range(len(words))))
    messages = {}
    for number in range(30):
        draw = random.Random(number)
        pets = draw.sample(words[300:], 60)
        texts = [
            " ".join(draw.choices(words, cum_weights=weights, k=12) + draw.choices(pets, k=2))
            for _ in range(300)
        ]
        messages[f"Sender {number}"] = [Message(f"Sender {number}", text) for text in texts]
    return messages


@pytest.fixture(scope="session")
def texts(community):
    return [[message.text for message in own] for own in community.values()]


@pytest.fixture(scope="session")
def bags(texts):
    return list(map(count_words, texts))


@pytest.fixture(scope="session")
def chat(community, tmp_path_factory):
    path = tmp_path_factory.mktemp("chat") / "our chät.jsonl"
    messages = [*community["Sender 0"], *community["Sender 1"], Message("Quiet", "hello there")]
    lines = (json.dumps({"sender": message.sender, "text": message.text}) for message in messages)
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def model_path(community, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "community.model"
    Model.fit([message for own in community.values() for message in own]).save(path)
    return path


@pytest.fixture(scope="package")
def stock_server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("stock")) as server:
        yield server


@pytest.fixture(scope="package")
def paper_server(tmp_path_factory, model_path):
    options = "--protocol", "paper", "--model", model_path, "--batch", "1"
    with serve(tmp_path_factory.mktemp("paper"), *options) as server:
        yield server


class Request(NamedTuple):
    method: str
    path: str
    headers: dict
    body: bytes | None


class Line:
    """A real connection that records requests, and lets a test change the answers."""

    def __init__(self, url):
        self.url = url
        self.send = HttpxSend(url)
        self.requests = []
        self.alter = lambda request, response: response

    def __call__(self, method, url, headers, body, timeout):
        request = Request(method, url.removeprefix(f"{self.url}/v1/"), headers, body)
        self.requests.append(request)
        return self.alter(request, self.send(method, url, headers, body, timeout))

    def count(self, path):
        return Counter(request.path for request in self.requests)[path]


@pytest.fixture
def connect():
    """Return a client and its `Line`."""
    with ExitStack() as stack:

        def make(server):
            line = Line(server.url)
            stack.callback(line.send.close)
            return Client(server.url, send=line), line

        yield make
