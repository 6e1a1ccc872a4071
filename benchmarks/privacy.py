"""How many of a senator's top words the server and a partner can name, under our two protocols."""

import json
import math
import struct
from base64 import b64decode
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score

import textkin
from benchmarks.harness import CORPORA, scratch, table
from tests.servers import serve
from textkin.affinity.stock import stock_lexicon
from textkin.client import Client, PaperAccount
from textkin.client.native import HttpxSend
from textkin.words.profile import match_profile, placement, similarity_of
from textkin.words.tfidf import PAPER_K, top_words
from textkin.words.tokens import count_words

FOLDS = 4


class Disclosed(NamedTuple):
    """A senator's top words, and what the paper's protocol showed the server and a partner."""

    top: set
    asked: set
    read_back: set


class Recorder:
    """Keeps the last request for vectors, as the server sees it."""

    def __init__(self, url):
        self.send = HttpxSend(url)

    def __call__(self, method, url, headers, body, timeout):
        if url.endswith("/vectors"):
            self.asked = set(json.loads(body)["words"])
        return self.send(method, url, headers, body, timeout)


def dictionary(client, words):
    """Ask for the vectors of `words` as any user may, with a new account for each 2,000."""
    request, rows = client.connection.request, []
    for start in range(0, len(words), 2000):
        token = json.loads(request("POST", "users"))["token"]
        asked = {"words": words[start : start + 2000]}
        said = json.loads(request("POST", "users/me/vectors", asked, token=token))
        rows += struct.iter_unpack(f"<{said['dimensions']}e", b64decode(said["vectors"]))
    return np.array(rows) / np.linalg.norm(rows, axis=1, keepdims=True)


def run_paper_protocol(model, bags):
    words, seen = list(model.lexicon.public().words), []
    with scratch() as folder:
        model.save(Path(folder, "model"))
        options = "--model", Path(folder, "model"), "--no-reference-users", "--batch", len(bags)
        with serve(folder, "--protocol", "paper", *options) as server:
            recorder = Recorder(server.url)
            client = Client(server.url, send=recorder)
            accounts = [PaperAccount(client, save=lambda _: None) for _ in bags]
            for account, bag in zip(accounts, bags, strict=True):
                account.submit(bag)
            vectors, lexicon = dictionary(client, words), client.unchecked_lexicon()
            for account, bag in zip(accounts, bags, strict=True):
                signature = textkin.Signature.unpack(account.signature(bag).to_bytes())
                nearest = (signature.vectors @ vectors.T).argmax(axis=1)
                top = top_words(bag, *account.submit(bag), stop_words=lexicon.stop_words)
                seen.append(Disclosed(set(top), recorder.asked, {words[at] for at in nearest}))
    return seen


class Guesser:
    """Names each person's top words, having learnt from other people what the evidence means."""

    def __init__(self, lexicon, tops):
        self.words = [word for word in lexicon.words if word not in lexicon.stop_words]
        self.truth = self.marks(tops)
        places = [lexicon.positions[word] for word in self.words]
        self.public = np.array([lexicon.rates, lexicon.frequencies])[:, places]

    def marks(self, sets):
        return np.array([[word in words for word in self.words] for words in sets])

    def share(self, *evidence):
        """Each piece of evidence has a row for each person and a column for each word."""
        draw, people, named = np.random.default_rng(0), np.arange(len(self.truth)), 0
        for fold in range(FOLDS):
            known = (people % FOLDS != fold)[:, None]
            own = self.truth & known
            prior = (own.sum(axis=0) - own) / (known.sum() - known)
            features = np.stack(np.broadcast_arrays(prior, *self.public, *evidence), axis=-1)
            sample = known & (self.truth | (draw.random(self.truth.shape) < 0.05))
            learner = HistGradientBoostingClassifier(
                max_iter=60, early_stopping=False, l2_regularization=1, random_state=0
            ).fit(features[sample], self.truth[sample])
            for person in people[fold::FOLDS]:
                order = np.argsort(-learner.decision_function(features[person]), kind="stable")
                named += self.truth[person, order[:PAPER_K]].sum()
        return named / self.truth.sum()


def private_protocol(guesser, bags):
    """Return how well one bucket gives away each of some words, and the table's rows."""
    lexicon = stock_lexicon("en")
    profiles = np.array([match_profile(bag, lexicon) for bag in bags])
    buckets, signs = map(np.array, placement(len(lexicon.words), 0))
    places = np.array([lexicon.positions.get(word, -1) for word in guesser.words])
    bucket = np.where(places < 0, -1, buckets[places])
    values = np.where(places < 0, math.nan, signs[places] * profiles[:, bucket])
    unusual = (values - np.median(values, axis=0)) / (values.std(axis=0) + 1)
    likeliest = bucket[np.argsort(-guesser.truth.sum(axis=0), kind="stable")]
    wanted = list(dict.fromkeys(likeliest[likeliest >= 0]))

    def crafted(count):
        return guesser.share(np.where(np.isin(bucket, wanted[:count]), unusual, 0))

    partner = np.roll(np.arange(len(bags)), 1)
    scores = [[similarity_of(int(dot))] for dot in (profiles * profiles[partner]).sum(axis=1)]
    chosen = np.flatnonzero((guesser.truth.sum(axis=0) >= 5) & (places >= 0))
    areas = [roc_auc_score(guesser.truth[:, word], values[:, word]) for word in chosen]
    return areas, [
        ("private", "An honest partner: the score", guesser.share(scores, guesser.truth[partner])),
        ("private", "A partner with crafted values, one match: 5 buckets", crafted(5)),
        ("private", "The same with unlimited computing: 42 buckets", crafted(252 // 6)),
        ("private", "Worst case: the whole profile", guesser.share(values, unusual, places)),
    ]


def main():
    messages = textkin.read(CORPORA["senate"])
    texts = defaultdict(list)
    for message in messages:
        texts[message.sender].append(message.text)
    bags = [count_words(own) for own in texts.values()]
    model = textkin.Model.fit(messages)
    seen = run_paper_protocol(model, bags)
    guesser = Guesser(model.lexicon.public(), [person.top for person in seen])
    assert guesser.truth.sum() == PAPER_K * len(bags)
    asked, used = guesser.marks([person.asked for person in seen]), guesser.marks(bags)
    read_back = np.mean([len(person.top & person.read_back) / PAPER_K for person in seen])
    nothing = guesser.share()
    areas, private_rows = private_protocol(guesser, bags)
    rows = [
        ("none", "Anyone: no information", nothing),
        ("private", "The server: only sealed envelopes, so as above", nothing),
        *private_rows,
        ("paper", "The server: the vocabulary", guesser.share(used)),
        ("paper", "The server: that and the request, with its decoys", guesser.share(used, asked)),
        ("paper", "A partner with a dictionary: the signature", read_back),
    ]
    header = ["Who, and what they see", "Protocol", f"Top {PAPER_K} words named"]
    table(header, [(who, protocol, f"{share:.1%}") for protocol, who, share in rows])
    table(
        ["A crafted partner asks: is this one of your top words?", "Median AUC", "Guessing"],
        [(f"{len(areas)} words, each from its own bucket", f"{np.median(areas):.2f}", "0.50")],
    )


if __name__ == "__main__":
    main()
