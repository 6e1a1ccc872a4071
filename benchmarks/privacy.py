"""What a server and a cheating partner can learn of a person, under each kind of match."""

import json
import re
import struct
from base64 import b64decode
from collections import Counter, defaultdict
from itertools import compress, cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold

import textkin
from benchmarks.harness import CORPORA, DATA, scratch, table
from benchmarks.match_pairs import part, parts, some
from tests.servers import serve
from textkin.affinity.stock import stock_lexicon
from textkin.client import Client, PaperAccount
from textkin.client.native import HttpxSend
from textkin.match import Profile
from textkin.messages import read_labels
from textkin.style.alphabet import SMALL_WORDS
from textkin.style.features import spell
from textkin.style.profile import style_profile
from textkin.words.profile import match_profile, placement
from textkin.words.tfidf import PAPER_K, top_words
from textkin.words.tokens import count_words

FOLDS = 4
ENGLISH = {form for forms in SMALL_WORDS["en"] for form in forms}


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


def bucket_values(words, bags):
    """Return what each subjects profile holds in each word's bucket."""
    lexicon = stock_lexicon("en")
    profiles = np.array([match_profile(bag, lexicon) for bag in bags])
    buckets, signs = map(np.array, placement(len(lexicon.words), 0))
    places = np.array([lexicon.positions[word] for word in words])
    return signs[places] * profiles[:, buckets[places]]


def best_probe(profiles, truth):
    """Return the AUC of the one linear question that ridge regression learns from other people."""
    folds, areas = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=3, random_state=0), []
    for known, asked in folds.split(profiles, truth):
        rows = profiles - profiles[known].mean(axis=0)
        products = rows @ rows[known].T
        ridge = products[known] + np.eye(len(known)) * products[known].diagonal().mean()
        answers = products[asked] @ np.linalg.solve(ridge, truth[known] - truth[known].mean())
        yes, no = answers[truth[asked]], answers[~truth[asked]]
        areas.append(np.mean(yes[:, None] > no))
    return np.mean(areas)


def styles(people):
    return np.array([style_profile(texts)[:-1] for texts in people], float)


def with_other_words(texts):
    """Swap each plain word for another of its shape, but for the small words of their languages."""
    small = {form for code in spell(texts).languages for own in SMALL_WORDS[code] for form in own}

    def swap(found):
        if found[0].lower() in small or re.search(r"(?i)(.)\1\1|^(..)\2", found[0]):
            return found[0]
        letters = zip(found[0], cycle("zqvj"))
        return "".join(new.upper() if old.isupper() else new for old, new in letters)

    return [re.sub(r"(?<!\S)[A-Za-z]{3,}(?=[.,!?]?(?!\S))", swap, text) for text in texts]


def probes(people, tops):
    """Return the median AUC for top words: from subjects, from style, and by inference from style.

    The first two see what a word itself adds to a profile. The last also sees whatever habits
    its users happen to share.
    """
    counts, lexicon = Counter(word for top in tops for word in top), stock_lexicon("en")
    words = sorted(w for w in counts if counts[w] >= 5 and w in lexicon.positions and w.isalpha())
    words = [word for word in words if word not in ENGLISH]
    truths = [np.array([word in top for top in tops]) for word in words]
    values, profiles = bucket_values(words, list(map(count_words, people))), styles(people)
    direct = [profiles @ trace(word, people[0][:100]) for word in words]
    areas = [
        [*map(roc_auc_score, truths, values.T)],
        [*map(roc_auc_score, truths, direct)],
        [best_probe(profiles, truth) for truth in truths],
    ]
    return [f"{np.median(own):.2f}" for own in areas]


def trace(word, texts):
    """Return how the default profile moves when a word takes the place of a made-up one."""
    with_word, without = styles([[f"{own} {text}" for text in texts] for own in (word, "zqvj")])
    return with_word - without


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
    rows = [
        ("Anyone, knowing nothing", guesser.share()),
        ("The paper's server", guesser.share(used, asked)),
        ("The paper's partner", read_back),
    ]
    table(["Who", f"Top {PAPER_K} words named"], [(who, f"{share:.1%}") for who, share in rows])

    chatters = [a + b for a, b in some("gitter", count=120)]
    chatters = [*compress(chatters, parts(part("stock", "gitter"), chatters))]
    chatted = list(map(count_words, chatters))
    frequencies, stop = Counter(w for bag in chatted for w in bag), stock_lexicon("en").stop_words
    tops = [top_words(bag, frequencies, len(chatted), stop_words=stop) for bag in chatted]
    columns = probes([*texts.values()], [person.top for person in seen]), probes(chatters, tops)
    titles = ["Subjects: a word", "Default: a word", "Default: a word, guessed from habits"]
    rows = [*zip(titles, *columns, strict=True)]
    senators = styles(texts.values())
    for column in ("party", "gender"):
        labels = read_labels(DATA / "senate" / "senders.csv", column, list(texts))
        kinds = np.array([labels[sender] for sender in texts])
        area = best_probe(senators, kinds == kinds[0])
        rows.append((f"Default: {column}, likewise", f"{area:.2f}", ""))
    rates = np.array([bag["lol"] / len(own) for bag, own in zip(chatted, chatters, strict=True)])
    area = best_probe(styles(chatters), rates > np.quantile(rates, 0.75))
    table(
        ["Cheater's median AUC", "senate", "gitter"], [*rows, ("Default: “lol”", "", f"{area:.2f}")]
    )

    people = [own[:500] for own in (*texts.values(), *chatters)]
    changed = sum(
        Profile.from_texts(own).to_bytes() != Profile.from_texts(with_other_words(own)).to_bytes()
        for own in people
    )
    print(f"Swapping content words changed {changed} of {len(people)} default profiles.")


if __name__ == "__main__":
    main()
