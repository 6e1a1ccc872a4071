"""Pairs of people in public chats, as a match would score them."""

from collections import defaultdict
from functools import cache
from itertools import combinations

import numpy as np

import textkin
from benchmarks.harness import CORPORA, DATA
from textkin.affinity.evaluation import split_halves
from textkin.match import PaperSignature, Profile
from textkin.match.scores import amount_of
from textkin.server.frequencies import reference_users
from textkin.words.profile import known_words
from textkin.words.tfidf import top_words
from textkin.words.tokens import count_words

CHATS = ("gitter", "nus")
PATHS = CORPORA | {
    "nus, Chinese": DATA / "nus" / "smsCorpus_zh_xml_2015.03.09.zip",
    "bundestag": DATA / "bundestag" / "messages.jsonl.gz",
}
PEOPLE = 30


@cache
def messages(name):
    return textkin.read(PATHS[name])


@cache
def halves(name):
    """Return each sender's earlier and later distinct texts."""
    found = defaultdict(lambda: ([], []))
    for side, half in enumerate(split_halves(messages(name))):
        for message in half:
            found[message.sender][side].append(message.text)
    return dict(found)


def some(name, least=0, count=PEOPLE):
    """Return the halves of senders drawn from those with at least so many texts in each."""
    enough = [own for own in halves(name).values() if len(own[0]) >= least]
    return [enough[at] for at in np.random.default_rng(0).permutation(len(enough))[:count]]


@cache
def model(name):
    """Return the stock model, or one of a corpus's earlier halves."""
    if name == "stock":
        return textkin.Model.stock("en")
    pairs = halves(name).items()
    return textkin.Model.fit([textkin.Message(who, t) for who, own in pairs for t in own[0][:300]])


def part(table, corpus):
    """Return a function that makes a person's part for one of `scores.TYPICAL`."""
    if table == "style":
        return lambda texts: Profile.from_texts(texts).style
    # A server of the paper's protocol is seeded with other people than its users.
    other = CHATS[corpus == CHATS[0]]
    known = model({"stock": "stock", "community": corpus, "paper": other}[table])
    lexicon, (users, frequencies) = known.lexicon.public(), reference_users(known.lexicon)

    def subjects(texts):
        return Profile.of(count_words(texts), lexicon).subjects

    def signature(texts):
        bag = count_words(texts)
        subjects(texts)  # The same refusals.
        top = top_words(bag, frequencies, users, stop_words=lexicon.stop_words)
        packed = textkin.Signature(known.vectors([*top]), [*top.values()]).pack()
        return PaperSignature(packed, "", amount_of(known_words(bag, lexicon)))

    return signature if table == "paper" else subjects


def parts(make, people):
    """Return each person's part, or None where a match would refuse their texts."""

    def attempt(texts):
        try:
            return make(texts)
        except textkin.TextkinError:
            return None

    return list(map(attempt, people))


def score(first, second):
    """Return what both sides of a match would be told, without encrypting."""
    if isinstance(first, PaperSignature):
        return first.compare(second)
    return first.interpret(int(np.dot(first.values, second.values)), second.facts)


def retests(table, corpus, count=PEOPLE):
    """Yield two people's parts from some of their earlier texts, and from all their later ones."""
    make, people = part(table, corpus), some(corpus, 200, count)
    sizes = [25, 60, 200, None] if table == "style" else [50, 100, 200, None]
    short = parts(make, [own[0][: sizes[at % 4]] for at, own in enumerate(people)])
    both = zip(short, parts(make, [own[1] for own in people]), strict=True)
    for first, second in combinations([pair for pair in both if all(pair)], 2):
        yield tuple(zip(first, second, strict=True))
