"""Invented senders, and the requests that users make."""

import random
import secrets
from collections import Counter
from itertools import accumulate

from sqlalchemy import select

from textkin.affinity.model import Model
from textkin.affinity.stock import stock_lexicon
from textkin.messages.message import Message
from textkin.server import accounts, tables

SENDERS = 20
RARE_WORD = "zanzibarbara"


def save_model(path, seed=0):
    """Fit a model to senders who draw common English words; just two of them use `RARE_WORD`."""
    words = stock_lexicon("en").words[:600]
    weights = list(accumulate(1 / rank for rank in range(1, 601)))
    draw = random.Random(seed).choices
    messages = [
        Message(sender=f"s{sender}", text=" ".join(draw(words, cum_weights=weights, k=20)))
        for sender in range(SENDERS)
        for _ in range(30)
    ]
    messages += [Message(sender=sender, text=RARE_WORD) for sender in ("s0", "s1")]
    Model.fit(messages).save(path)
    return path


def bearer(token=None):
    return {"Authorization": f"Bearer {token or secrets.token_hex(32)}"}


def new_mailbox():
    return f"/v1/mailboxes/{secrets.token_hex(16)}"


def register(http):
    return bearer(http.post("/v1/users").raise_for_status().json()["token"])


def submit(http, user, words):
    answer = http.put("/v1/users/me/vocabulary", headers=user, json={"words": list(words)})
    return answer.raise_for_status().json()


def refusal(response):
    return response.status_code, response.json()["error"]


def miscounts(connection):
    """Count the words, and the total of users, that differ from a recount of the accounts."""
    stored = connection.scalars(select(tables.accounts.c.vocabulary))
    recount, users = Counter(), 0
    for vocabulary in map(accounts.unpack, stored):
        recount.update(vocabulary)
        users += bool(vocabulary)
    counts = {r.word: r.users - r.reference for r in connection.execute(select(tables.words))}
    totals = connection.execute(select(tables.totals)).one()
    wrong = sum(counts.get(word, 0) != recount[word] for word in counts.keys() | recount.keys())
    return wrong + (totals.users - totals.reference != users)
